import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DAY_MS, dependenciesDown, guardClock, log, MINUTE_MS } from '@shorthop/platform';
import { simpleParser, type ParsedMail } from 'mailparser';
import { register } from 'prom-client';
import { SMTPServer } from 'smtp-server';
import { createFileDelivery, createMailer, createSmtpDelivery, type Delivery, type Sender } from '.';
import { deliverDueMail } from './deliver-due-mail';
import { removeOldMailFiles } from './mail-files';
import { openSqliteOutbox } from './sqlite';

const FROM = 'Shorthop <links@short.example>';
const LINK = `https://short.example/app/confirm#token=${'x'.repeat(99)}`;
const text = `Open:\n\n${LINK}\n`;
const mailTo = (to: string) => ({ to, subject: 'Hello', text });
const unconfirmed = { allowance: 'unconfirmed' } as const;

let dataDir: string;
let now: number;
let inbox: ParsedMail[];
let cleanups: (() => unknown)[];
const clock = () => now;

beforeEach(() => {
  dataDir = mkdtempSync(join(tmpdir(), 'shorthop-mailer-'));
  now = Date.UTC(2031, 0, 1);
  inbox = [];
  cleanups = [() => rmSync(dataDir, { recursive: true })];
});

afterEach(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

async function until(condition: () => unknown) {
  while (!(await condition())) await sleep(20);
}

async function metric(name: string, outcome?: string) {
  const { values } = await register.getSingleMetric(name).get();
  return values.find(({ labels }) => labels.outcome === outcome)?.value ?? 0;
}

/** Answers a recipient whose name is a number with that code. */
async function startSmtp(port = 0) {
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    allowInsecureAuth: true,
    onAuth: ({ password }, _session, done) =>
      password === 'p@ss' ? done(null, { user: 'links' }) : done(new Error('Wrong password')),
    onRcptTo({ address }, _session, done) {
      const responseCode = parseInt(address);
      const text = address.includes('policy') ? '5.7.1 Not from you' : 'No';
      done(responseCode ? Object.assign(new Error(text), { responseCode }) : undefined);
    },
    async onData(stream, _session, done) {
      inbox.push(await simpleParser(stream));
      done();
    },
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const stop = () => new Promise<void>((resolve) => server.close(resolve));
  cleanups.push(stop);
  return { port: (server.server.address() as AddressInfo).port, stop };
}

const smtpAt = (port: number, password = 'p%40ss') =>
  createSmtpDelivery(`smtp://links:${password}@127.0.0.1:${port}`, FROM);

function openOutbox(sender: Sender = 'gateway') {
  const storage = openSqliteOutbox(dataDir, sender);
  cleanups.push(storage.close);
  return storage.stores;
}

function startMailer(delivery: Delivery, sender?: Sender) {
  const mailer = createMailer({ outbox: openOutbox(sender), delivery, clock });
  cleanups.push(mailer.stop);
  return mailer;
}

async function queueByHand(to: string, delivery: Delivery) {
  const outbox = openOutbox();
  await outbox.add(
    { id: to, mail: mailTo(to), queuedAt: now, expiresAt: now + DAY_MS },
    { key: to, limit: 1 },
  );
  return { outbox, deliver: () => deliverDueMail({ outbox, delivery, clock }, new AbortController().signal) };
}

it('delivers over SMTP, with one-click unsubscribing', async () => {
  const unsubscribeUrl = `https://short.example/api/v1/reminders/one-click?token=${'x'.repeat(120)}`;
  const mailer = startMailer(smtpAt((await startSmtp()).port));
  await mailer.send({ ...mailTo('ada@example.com'), unsubscribeUrl }, unconfirmed);
  await until(() => inbox.length);

  expect(inbox[0]).toMatchObject({ to: { text: 'ada@example.com' }, subject: 'Hello', text });
  expect(inbox[0].messageId).toMatch(/@short\.example>$/);
  expect(inbox[0].headerLines.map(({ line }) => line)).toEqual(
    expect.arrayContaining([
      `List-Unsubscribe: <${unsubscribeUrl}>`,
      'List-Unsubscribe-Post: List-Unsubscribe=One-Click',
    ]),
  );
});

it('keeps mail while the server is stopped, and across its own restart', async () => {
  const smtp = await startSmtp();
  await smtp.stop();
  const postponed = await metric('shorthop_mails_total', 'postponed');
  const first = startMailer(smtpAt(smtp.port));
  await first.send(mailTo('ada@example.com'), unconfirmed);
  await until(async () => (await metric('shorthop_mails_total', 'postponed')) > postponed);
  await first.stop();

  startMailer(smtpAt(smtp.port));
  await until(async () => (await metric('shorthop_mail_outbox_depth')) === 1);
  await startSmtp(smtp.port);
  now += MINUTE_MS;
  const outbox = openOutbox();
  await until(async () => (await outbox.depth()) === 0);
  expect(inbox).toHaveLength(1);
});

it('stops while a frozen server holds a mail, and keeps the mail', async () => {
  const frozen = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
  cleanups.push(() => frozen.close());
  await once(frozen, 'listening');
  const mailer = startMailer(smtpAt((frozen.address() as AddressInfo).port));
  await Promise.all([once(frozen, 'connection'), mailer.send(mailTo('ada@example.com'), unconfirmed)]);
  await mailer.stop();

  expect(await openOutbox().claim(now + 1000, now + 2000)).toMatchObject({ attempts: 2 });
});

it('drops no mail as expired while the clock is in doubt', async () => {
  const tried = jest.fn(() => Promise.reject(new Error('down')));
  const { outbox, deliver } = await queueByHand('ada@example.com', tried);
  const guard = guardClock({ readClock: async () => null, writeClock: async () => undefined });
  cleanups.push(() => guard.stop());
  now += 3650 * DAY_MS;
  await deliver();
  expect([tried.mock.calls.length, await outbox.depth()]).toEqual([1, 1]);
});

it('doubles its wait up to five minutes, and gives up when the mail expires', async () => {
  const startedAt = now;
  const triedAtSeconds: number[] = [];
  const { outbox, deliver } = await queueByHand('ada@example.com', async () => {
    triedAtSeconds.push((now - startedAt) / 1000);
    throw new Error('down');
  });
  for (; now <= startedAt + 19 * MINUTE_MS; now += 1000) await deliver();
  now += DAY_MS;
  await deliver();

  expect(triedAtSeconds).toEqual([0, 1, 3, 7, 15, 31, 63, 127, 255, 511, 811, 1111]);
  expect(await outbox.depth()).toBe(0);
});

it.each([
  ['drops a mail to an unknown recipient', '550@example.com', undefined, 0],
  ['drops a mail to a malformed address', '.a@0', undefined, 0],
  ['keeps a mail that is put off', '451@example.com', undefined, 1],
  ['keeps a mail when its own password is wrong', 'ada@example.com', 'wrong', 1],
])('%s', async (_, to, password, left) => {
  const { outbox, deliver } = await queueByHand(to, smtpAt((await startSmtp()).port, password));
  await deliver();
  expect([inbox.length, await outbox.depth()]).toEqual([0, left]);
});

it.each([
  ['recipient is dropped', '.a@0', FROM, 0],
  ['sender waits for the operator', 'ada@example.com', '.a@0', 1],
])('a mail file with a malformed %s', async (_, to, from, left) => {
  const { outbox, deliver } = await queueByHand(to, createFileDelivery(join(dataDir, 'mail'), from));
  await deliver();
  expect([existsSync(join(dataDir, 'mail')), await outbox.depth()]).toEqual([false, left]);
});

it.each([550, 553])(
  'keeps a mail that gets %i 5.7.1, logs the code and names the server as down',
  async (code) => {
    const warn = jest.spyOn(log, 'warn');
    cleanups.push(() => warn.mockRestore());
    const denied = await metric('shorthop_mails_total', 'denied');
    const { outbox, deliver } = await queueByHand(
      `${code}policy@example.com`,
      smtpAt((await startSmtp()).port),
    );
    await deliver();

    expect([await outbox.depth(), dependenciesDown()]).toEqual([1, ['mail server']]);
    expect(await metric('shorthop_mails_total', 'denied')).toBe(denied + 1);
    expect(JSON.stringify(warn.mock.calls)).toContain(`${code} 5.7.1`);
    expect(JSON.stringify(warn.mock.calls)).not.toContain('@example.com');
  },
);

it('sends each mail once from several instances', async () => {
  const delivery = smtpAt((await startSmtp()).port);
  const mailers = [startMailer(delivery), startMailer(delivery), startMailer(delivery)];
  for (let index = 0; index < 6; index++) {
    const options = { ...unconfirmed, id: `mail ${index}` };
    await Promise.all(mailers.map((mailer) => mailer.send(mailTo(`user${index}@example.com`), options)));
  }
  const outbox = openOutbox();
  await until(async () => (await outbox.depth()) === 0);
  expect(inbox).toHaveLength(6);
});

it('limits an inbox under all its spellings, across senders, for a day', async () => {
  const [gateway, shortening] = [
    startMailer(async () => undefined),
    startMailer(async () => undefined, 'shortening'),
  ];
  expect([
    await gateway.send(mailTo('ada@gmail.com'), unconfirmed),
    await shortening.send(mailTo('Ada+1@gmail.com'), unconfirmed),
    await gateway.send(mailTo('a.d.a@googlemail.com'), unconfirmed),
    await shortening.send(mailTo('ada+2@gmail.com'), unconfirmed),
    await shortening.send(mailTo('ada@example.com'), unconfirmed),
  ]).toEqual([true, true, true, false, true]);

  const resets = Array.from({ length: 9 }, () =>
    gateway.send(mailTo('ada@gmail.com'), { allowance: 'reset' }),
  );
  expect((await Promise.all(resets)).filter(Boolean)).toHaveLength(5);
  expect(await shortening.send(mailTo('ada@gmail.com'), { allowance: 'reminder' })).toBe(true);
  now += DAY_MS;
  expect(await gateway.send(mailTo('ada@gmail.com'), unconfirmed)).toBe(true);
});

it('writes a file that a mail program opens, with its link whole for those who read it raw', async () => {
  const folder = join(dataDir, 'mail');
  await (await queueByHand('ada@example.com', createFileDelivery(folder, FROM))).deliver();

  const names = readdirSync(folder);
  expect(names).toEqual([expect.stringMatching(/^2031-01-01T[\w.-]+\.eml$/)]);
  const parsed = await simpleParser(readFileSync(join(folder, names[0])));
  expect(parsed).toMatchObject({ to: { text: 'ada@example.com' }, subject: 'Hello', text });
  expect(readFileSync(join(folder, names[0]), 'utf8')).toContain(LINK);
});

it("removes a mail file after a week, and none of the operator's files", async () => {
  const folder = join(dataDir, 'mail');
  await removeOldMailFiles(folder, now);
  await (await queueByHand('ada@example.com', createFileDelivery(folder, FROM))).deliver();
  writeFileSync(join(folder, '2020-saved.eml'), '');

  await removeOldMailFiles(folder, now + 7 * DAY_MS - MINUTE_MS);
  expect(readdirSync(folder)).toHaveLength(2);
  await removeOldMailFiles(folder, now + 7 * DAY_MS + MINUTE_MS);
  expect(readdirSync(folder)).toEqual(['2020-saved.eml']);
});
