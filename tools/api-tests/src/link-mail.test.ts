import { once } from 'node:events';
import { eventually, freePort, startShorthop, type Shorthop } from '@shorthop/testing';
import { simpleParser, type ParsedMail } from 'mailparser';
import { SMTPServer } from 'smtp-server';

const inbox: ParsedMail[] = [];
let smtp: SMTPServer;
let smtpPort: number;
let shorthop: Shorthop;

async function startSmtp() {
  smtp = new SMTPServer({
    disabledCommands: ['STARTTLS', 'AUTH'],
    disableReverseLookup: true,
    async onData(stream, _session, done) {
      inbox.push(await simpleParser(stream));
      done();
    },
  });
  await once(smtp.listen(smtpPort, '127.0.0.1'), 'listening');
}

const stopSmtp = () => new Promise<void>((resolve) => smtp.close(resolve));

beforeAll(async () => {
  smtpPort = await freePort();
  await startSmtp();
  const mail = { SMTP_URL: `smtp://127.0.0.1:${smtpPort}`, MAIL_FROM: 'Links <links@short.example>' };
  shorthop = await startShorthop({ settings: { ...mail, DOMAINS: 'go.example' } });
});

afterAll(async () => {
  await shorthop.stop();
  await stopSmtp();
});

const create = async (fields: object) =>
  (await shorthop.anonymous.post('/links', { long_url: 'https://typed.example/', ...fields }).expect(201))
    .body;
const mailsTo = (address: string) => inbox.filter(({ to }) => [to].flat()[0].text.startsWith(address));
const nthMailTo = (address: string, count = 1) =>
  eventually(() => {
    expect(mailsTo(address)).toHaveLength(count);
    return mailsTo(address)[count - 1];
  });
const manageTokenIn = ({ text }: ParsedMail) => /\/app\/manage\/\S+#token=(\S+)/.exec(text)[1];

it('mails a management link that works, in fixed words', async () => {
  const { code, manage_token } = await create({
    email: 'Ada@example.com',
    title: 'typed',
    domain: 'go.example',
  });
  const mail = await nthMailTo('ada@');

  expect(mail.from.value).toEqual([{ name: 'Links', address: 'links@short.example' }]);
  expect(mail.text).toContain(`${shorthop.url}/app/manage/${code}?domain=go.example#token=`);
  expect(JSON.stringify(mail)).not.toContain('typed');
  expect(mail.text).not.toContain(manage_token);
  await shorthop.as(manageTokenIn(mail)).patch(`/links/${code}?domain=go.example`, { ttl: 60 }).expect(200);
});

it('sends an unconfirmed inbox three mails a day, whoever asks and however it is spelled, and a reset besides', async () => {
  await shorthop.account({ email: 'victim@example.com' });
  await nthMailTo('victim');
  await Promise.all([1, 2, 3, 4, 5].map((tag) => create({ email: `victim+${tag}@example.com` })));
  await shorthop.anonymous.post('/auth/forgot-password', { email: 'victim@example.com' }).expect(202);

  // Each outbox is sent in order, so these arrive after anything else that was queued.
  await create({ email: 'marker+1@example.com' });
  await shorthop.account({ email: 'marker+2@example.com' });
  await nthMailTo('marker', 2);
  const isReset = mailsTo('victim').map(({ text }) => text.includes('/app/reset-password'));
  expect(isReset.sort()).toEqual([false, false, false, true]);
});

it('delivers once the mail server is back, although Shorthop was restarted meanwhile', async () => {
  await stopSmtp();
  await create({ email: 'patient@example.com' });
  await eventually(() => expect(shorthop.logs()).toContain('mail server'));
  expect(shorthop.logs()).not.toMatch(/patient|shm_/);
  await shorthop.halt();
  await shorthop.resume();
  await startSmtp();
  await nthMailTo('patient@');
});

it('refuses a token that is not from a reminder', async () => {
  await shorthop.anonymous.post('/reminders/unsubscribe', { token: 'made.up' }).expect(400);
  await shorthop.anonymous.post('/reminders/one-click?token=made.up').expect(400);
  await shorthop.anonymous.get('/reminders/one-click?token=made.up').expect(400);
});
