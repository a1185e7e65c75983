import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startShorthop } from '@shorthop/testing';

const pathOf = (file) => join(__dirname, 'imports', file);

const samples = [
  {
    file: 'bitly.csv',
    rejected: [[4, 'deleted']],
    absent: ['2qRsT7u'],
    links: {
      '3aBcD9x': {
        long_url: 'https://example.com/fair?day=1',
        clicks: 412,
        created_at: '2024-03-01T09:15:00.000Z',
      },
      fair: { long_url: 'https://example.com/fair?day=1', clicks: 0, title: 'Spring fair, day one' },
      '4kLmN2p': { long_url: 'https://example.com/prices.pdf', clicks: 37 },
    },
  },
  {
    file: 'shlink.csv',
    absent: ['ab3xz'],
    links: {
      aB3xZ: {
        long_url: 'https://example.com/a',
        title: 'Café menu',
        tags: ['print', 'food'],
        created_at: '2024-08-15T19:03:56.000Z',
        clicks: 88,
      },
      Ab3Xz: { long_url: 'https://example.com/b', title: null, tags: [] },
    },
  },
  {
    file: 'yourls-plugin.csv',
    rejected: [[4, 'is not a URL']],
    absent: ['broken'],
    links: {
      menu: { long_url: 'https://example.com/menu', clicks: 120 },
      jobs: { long_url: 'https://example.com/jobs?ref=a%2Bb' },
    },
  },
  {
    file: 'yourls-table.csv',
    links: {
      '1a': { long_url: 'https://example.com/one', created_at: '2019-04-07T22:30:00.000Z' },
      rsvp: { long_url: 'https://example.com/rsvp', title: 'Say "yes"', clicks: 204 },
    },
  },
  {
    file: 'dub.csv',
    links: {
      launch: { long_url: 'https://example.com/launch', tags: ['news', 'product'], clicks: 1530 },
      Xy7Kp2Q: { long_url: 'https://example.com/docs' },
    },
  },
  {
    file: 'kutt-api-fields.csv',
    rejected: [
      [3, 'protected'],
      [4, 'banned'],
    ],
    absent: ['board', 'spam'],
    links: { team: { long_url: 'https://example.com/team', title: 'Team page', clicks: 31 } },
  },
];

const clients = {
  'the API': async (_, admin, file) =>
    (
      await admin
        .post('/imports')
        .type('text/csv')
        .send(readFileSync(pathOf(file)))
        .expect(200)
    ).body,
  'the command line': async (shorthop, admin, file) => {
    const { key } = (await admin.post('/api-keys', { name: file }).expect(201)).body;
    const run = await shorthop.command(['import', pathOf(file), '--json'], { settings: { API_KEY: key } });
    expect(run).toMatchObject({ code: 0, stderr: '' });
    return JSON.parse(run.stdout);
  },
};

describe.each(Object.entries(clients))('through %s', (_, send) => {
  let shorthop, admin;
  beforeAll(async () => {
    shorthop = await startShorthop({ env: { TZ: 'Pacific/Auckland' } });
    admin = await shorthop.account({ role: 'admin' });
  }, 120_000);
  afterAll(() => shorthop?.stop());

  test.each(samples)(
    'the old codes of $file redirect',
    async ({ file, links, rejected = [], absent = [] }) => {
      const count = Object.keys(links).length;
      const rejections = rejected.map(([line, reason]) => ({
        line,
        reason: expect.stringContaining(reason),
      }));
      expect(await send(shorthop, admin, file)).toMatchObject({
        imported: count,
        unchanged: 0,
        rejected: rejections,
      });

      for (const [code, expected] of Object.entries(links)) {
        const { body } = await admin.get(`/links/${code}`).expect(200);
        expect(body).toMatchObject({ code, expires_at: null, ...expected });
        await shorthop.visit(`/${code}`).expect(302).expect('Location', expected.long_url);
      }
      for (const code of absent) await shorthop.visit(`/${code}`).expect(404);
      expect(await send(shorthop, admin, file)).toMatchObject({
        imported: 0,
        unchanged: count,
        rejected: rejections,
      });
    },
  );

  test('a plain list gets new codes, once', async () => {
    const { imported, sample } = await send(shorthop, admin, 'plain.csv');
    expect([imported, ...sample.map(({ title }) => title)]).toEqual([2, 'North store', 'South store']);
    for (const { short_url, long_url } of sample) {
      const { pathname } = new URL(short_url);
      expect(pathname).toMatch(/^\/[0-9A-Za-z]{8}$/);
      await shorthop.visit(pathname).expect(302).expect('Location', long_url);
    }
    expect(await send(shorthop, admin, 'plain.csv')).toMatchObject({ imported: 0, unchanged: 2 });
  });
});
