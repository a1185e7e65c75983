import { eventually, shiftedClock, startShorthop, type Shorthop, type TestAccount } from '@shorthop/testing';
import type { ParsedMail } from 'mailparser';
import { confirmClock } from './confirm-clock';

const DAY_SECONDS = 86_400;
const env = {};

let shorthop: Shorthop;
let owner: TestAccount;
let anonymous: { code: string; manage_token: string };

async function restartOn(day: number, { hasRun = false } = {}) {
  await shorthop.halt();
  Object.assign(env, shiftedClock(day * DAY_SECONDS * 1000));
  if (hasRun) await confirmClock(shorthop, Date.now() + day * DAY_SECONDS * 1000);
  await shorthop.resume();
}

const mailsTo = (address: string, count: number) =>
  eventually(async () => {
    const mails = await shorthop.mailsTo(address);
    expect(mails).toHaveLength(count);
    return mails;
  });
const tokenIn = ({ text }: ParsedMail, page: string) =>
  new RegExp(`/app/${page}\\S*#token=(\\S+)`).exec(text)[1];
const oneClickPathOf = ({ headerLines }: ParsedMail) =>
  /\/api\/v1(\S+)>/.exec(headerLines.find(({ key }) => key === 'list-unsubscribe').line)[1];

beforeAll(async () => {
  shorthop = await startShorthop({ env });
  const link = { long_url: 'https://private.example/', ttl: 90 * DAY_SECONDS };

  owner = await shorthop.account();
  const [confirmation] = await mailsTo(owner.email, 1);
  await shorthop.anonymous
    .post('/auth/verify-email', { token: tokenIn(confirmation, 'confirm') })
    .expect(204);
  await owner.post('/links/bulk', { links: [link, link] }).expect(200);

  await shorthop.anonymous.post('/links', { ...link, email: 'stranger@example.com' }).expect(201);
  anonymous = (await shorthop.anonymous.post('/links', { ...link, email: 'maker@example.com' }).expect(201))
    .body;
  await shorthop.visit(`/${anonymous.code}`).expect(302);
  const [management] = await mailsTo('maker@example.com', 1);
  await eventually(async () => {
    const { body } = await shorthop
      .as(tokenIn(management, 'manage'))
      .get(`/links/${anonymous.code}`)
      .expect(200);
    expect(body.clicks).toBe(1);
  });
});

afterAll(() => shorthop.stop());

it('reminds confirmed addresses 30 and 7 days ahead, unless they unsubscribe', async () => {
  // A start under a clock that is far ahead must not cost the reminders.
  await restartOn(3650);
  await restartOn(61);
  const [, ownerDigest] = await mailsTo(owner.email, 2);
  const [, makerDigest] = await mailsTo('maker@example.com', 2);
  expect(ownerDigest.subject).toBe('2 of your short links expire soon');
  await shorthop.as(tokenIn(makerDigest, 'manage')).get(`/links/${anonymous.code}`).expect(200);

  await shorthop.anonymous
    .post(oneClickPathOf(ownerDigest))
    .type('form')
    .send('List-Unsubscribe=One-Click')
    .expect(204);
  const token = tokenIn(makerDigest, 'unsubscribe');
  await shorthop.anonymous.post('/reminders/unsubscribe', { token }).expect(204);
  await shorthop.anonymous.post('/reminders/unsubscribe', { token, undo: true }).expect(204);
  await shorthop.anonymous
    .get(oneClickPathOf(makerDigest))
    .expect(303)
    .expect('Location', `${shorthop.url}/app/unsubscribe#token=${token}`);

  await restartOn(84);
  await mailsTo('maker@example.com', 3);
  await mailsTo(owner.email, 2);
  await mailsTo('stranger@example.com', 1);
});

it("purges an anonymous link 30 days after it expired, while an account's can still be extended", async () => {
  await restartOn(121, { hasRun: true });
  const maker = shorthop.as(anonymous.manage_token);
  await eventually(async () => {
    const { body } = await maker.get(`/links/${anonymous.code}`).expect(200);
    expect(body).toMatchObject({ status: 'expired', long_url: null, clicks: 0 });
  });
  await maker.patch(`/links/${anonymous.code}`, { ttl: 60 }).expect(410);
  await shorthop.visit(`/${anonymous.code}`).expect(410);

  const { email, password } = owner;
  const signedIn = shorthop.as(
    (await shorthop.anonymous.post('/auth/sign-in', { email, password }).expect(200)).body.jwt,
  );
  const [{ code }] = (await signedIn.get('/links').expect(200)).body.links;
  expect((await signedIn.patch(`/links/${code}`, { ttl: 60 }).expect(200)).body.status).toBe('active');
});

it('has by then removed the mail files, which held addresses and tokens', async () => {
  for (const address of [owner.email, 'maker@example.com', 'stranger@example.com']) await mailsTo(address, 0);
});
