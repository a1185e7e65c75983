import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { openBlocklistFiles } from './blocklist';
import { urlEntryOf } from './entries';
import { parseLine as parseRules } from './parse-line';
import { readList } from './read-list';

const folder = mkdtempSync(join(tmpdir(), 'shorthop-blocklist-'));
afterAll(() => rmSync(folder, { recursive: true }));

function save(content: string | Buffer, name = 'list.txt') {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const parseLine = (line: string) => parseRules(line)?.map(({ entry }) => entry) ?? null;
const covers = async (line: string, destination: string) =>
  (await openBlocklistFiles([save(line)]).current()).matches(new URL(destination).href).length > 0;

describe('a line', () => {
  it.each([
    'bad.example',
    '  BAD.Example.\t',
    '\u00a0bad.example\u200b',
    'bad.example # seen in March',
    'bad.example#seen',
    'bad.example ; seen',
    '"bad.example",,',
    'bad.example:8080',
    'bad.example,phishing,1/31/2031',
    'bad.example\treported by good.example',
    'bad.example/',
    '*.bad.example',
    '.bad.example',
    '||bad.example^',
    'bad[.]example',
    '0.0.0.0 bad.example',
    '127.0.0.1\tbad.example  # ads',
    ':: bad.example',
  ])('%j names the host', (line) => expect(parseLine(line)).toEqual(['bad.example']));

  it.each([
    '',
    '# bad.example',
    '! Title: ads',
    '// bad.example',
    '[Adblock Plus 2.0]',
    '127.0.0.1 localhost localhost.localdomain',
    '127.0.0.1 localhost.localdomain',
    '::1 ip6-localhost ip6-loopback',
    'fe80::1%lo0 localhost',
    '255.255.255.255 broadcasthost',
    '0.0.0.0 0.0.0.0',
  ])('%j names nothing', (line) => expect(parseLine(line)).toEqual([]));

  it.each([
    'Reported to good.example in March',
    '2031',
    '192.0.2.0/24',
    'someone@good.example',
    'ftp://good.example/file',
    '||good.example^$third-party',
    '<html>',
    'ads*.good.example',
  ])('%j is not understood', (line) => expect(parseLine(line)).toBeNull());

  it.each(['0.0.0.0 a.example b.example', 'a.example, b.example', 'a.example;b.example'])(
    '%j names two',
    (line) => expect(parseLine(line)).toEqual(['a.example', 'b.example']),
  );

  it('reads a URL the same with and without the URL parser', () => {
    const rest = fc.string({ unit: fc.constantFrom(...'/.?a-Z~=&+%2e#') });
    fc.assert(
      fc.property(rest, (path) => {
        const url = `https://a.example/${path}`;
        expect(parseLine(url)).toEqual([urlEntryOf(new URL(url))]);
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});

it.each([
  ['bad.example', 'https://a.b.BAD.example.:8443/x', true],
  ['bad.example', 'https://ｂａｄ。example/', true],
  ['bad.example', 'https://notbad.example/', false],
  ['bad.example', 'https://bad.example.org/', false],
  ['www.bad.example', 'https://bad.example/', false],
  ['bücher.example', 'https://xn--bcher-kva.example/', true],
  ['xn--bcher-kva.example', 'https://BÜCHER.example/', true],
  ['192.0.2.1', 'http://3221225985/', true],
  ['192.0.2.1', 'http://[::ffff:192.0.2.1]/', true],
  ['2001:DB8:0::1', 'http://[2001:db8::1]/', true],
  ['*.zip', 'https://a.zip/', true],
  ['link', 'https://a.link/', false],
  ['http://shared.example/phish', 'https://Shared.example.:444/p%68ish?x=1#y', true],
  ['hxxps://shared[.]example/a,b', 'https://shared.example/a,b', true],
  ['https://shared.example/phish', 'https://shared.example/', false],
  ['https://shared.example/phish', 'https://shared.example/phishing', false],
  ['https://shared.example/', 'https://shared.example/page', false],
  ['https://shared.example/form?id=1', 'https://shared.example/form?id=2', false],
])('%s covers %s: %s', async (line, destination, expected) =>
  expect(await covers(line, destination)).toBe(expected),
);

describe('a file', () => {
  const text = 'first.example\n\n# Liste für März\nnot a host\nbücher.example';

  it.each([
    ['UTF-8', text],
    ['a byte order mark and CRLF', `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['CR', text.replaceAll('\n', '\r')],
    ['UTF-16LE', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['UTF-16BE', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ])('is read in %s', async (_, content) => {
    const { rules, skipped } = await readList(save(content));
    expect(rules.get('block').entries.join('').split('\n').filter(Boolean).sort()).toEqual([
      'first.example',
      'xn--bcher-kva.example',
    ]);
    expect(skipped).toEqual({ count: 1, lines: [4] });
  });

  it('holds exactly its entries, however many', async () => {
    const hosts = Array.from({ length: 100_000 }, (_, index) => `${index}.example`);
    const blocklist = await openBlocklistFiles([
      save(hosts.filter((_, index) => index % 10).join('\n')),
    ]).current();
    const wrong = hosts
      .slice(0, 3000)
      .filter((host, index) => blocklist.matches(`https://${host}/`).length !== Math.sign(index % 10));
    expect(wrong).toEqual([]);
  });

  it('is read again once it has stopped changing, and kept while it is missing', async () => {
    const files = openBlocklistFiles([save('old.example'), save('other.example', 'other.txt')]);
    async function listedAfterPoll() {
      await files.refresh();
      const blocklist = await files.current();
      const hosts = ['old.example', 'new.ex', 'new.example', 'other.example'];
      return hosts.filter((host) => blocklist.matches(`https://${host}/`).length > 0);
    }
    await files.current();

    save('new.ex');
    expect(await listedAfterPoll()).toEqual(['old.example', 'other.example']);
    const file = save('new.example\n');
    expect(await listedAfterPoll()).toEqual(['old.example', 'other.example']);
    expect(await listedAfterPoll()).toEqual(['new.example', 'other.example']);
    rmSync(file);
    expect(await listedAfterPoll()).toEqual(['new.example', 'other.example']);
  });

  it.each(['missing', '.'])('lets nothing pass while %j cannot be read', async (name) => {
    await expect(openBlocklistFiles([join(folder, name)]).current()).rejects.toThrow('unavailable');
  });
});
