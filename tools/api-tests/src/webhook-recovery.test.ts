import { join } from 'node:path';
import {
  eventually,
  launchServer,
  runShorthop,
  startShorthop,
  startWebhookReceiver,
} from '@shorthop/testing';

let shorthop, receiver, account;
const others = [];

beforeAll(async () => {
  [shorthop, receiver] = await Promise.all([
    startShorthop({ settings: { WEBHOOK_PRIVATE_TARGETS: 'loopback' } }),
    startWebhookReceiver(),
  ]);
  account = await shorthop.account();
  await account
    .post('/webhooks', { url: receiver.url, events: ['link.created', 'link.clicked'] })
    .expect(201);
});

afterAll(async () => {
  for (const other of others) await other.signal('SIGKILL');
  await shorthop?.stop();
  receiver?.stop();
});

const shorten = async (client, title) =>
  (await client.post('/links', { long_url: 'https://example.com/', title }).expect(201)).body.code;
const summaryOf = ({ payload: { type, data } }) =>
  type === 'link.clicked' ? `click ${data.clicks[0].code}` : data.title;

/** The requests from here on, once there are `count`. */
function fromNow() {
  const before = receiver.received.length;
  return async (count) => (await receiver.atLeast(before + count)).slice(before);
}

it('loses nothing to a crash, and several instances then send each event once', async () => {
  receiver.answer = () => undefined;
  const code = await shorten(account, 'Sent and not answered');
  const [unanswered] = await receiver.atLeast(1);
  await shorthop.visit(`/${code}`).expect(302);
  await eventually(async () => expect((await account.get(`/links/${code}`)).body.clicks).toBe(1));
  await shorten(account, 'Only just stored');
  await shorthop.halt('SIGKILL');

  receiver.answer = () => 200;
  const next = fromNow();
  await shorthop.resume();
  if (shorthop.settings.MONGO_URL) {
    const settings = { ...shorthop.settings, PORT: '0' };
    others.push(await launchServer(['--role', 'shortening,keygen,analytics'], { settings }));
  }
  expect((await next(3)).map(({ id }) => id)).toContain(unanswered.id);
  await shorten(account, 'Afterwards');
  expect((await next(4)).map(summaryOf).sort()).toEqual(
    ['Afterwards', 'Only just stored', 'Sent and not answered', `click ${code}`].sort(),
  );
}, 120_000);

it('is paused by a restore, and then sends what was waiting and what happened since, but no old link', async () => {
  const folder = join(shorthop.dataDir, 'backups');
  await eventually(async () => {
    const [{ id }] = (await account.get('/webhooks')).body.webhooks;
    expect((await account.get(`/webhooks/${id}/deliveries`)).body.deliveries).toHaveLength(4);
  });
  receiver.answer = () => undefined;
  const held = fromNow();
  const code = await shorten(account, 'Waiting');
  const [waiting] = await held(1);
  const { key } = (await account.post('/api-keys', { name: 'CI' })).body;
  for (const other of others.splice(0)) await other.signal('SIGKILL');
  await shorthop.halt('SIGKILL');
  expect((await shorthop.command(['backup', folder])).code).toBe(0);

  receiver.answer = () => 200;
  const [next, sentBefore] = [fromNow(), receiver.received.length];
  const restored = await startShorthop({
    mode: 'embedded',
    settings: { WEBHOOK_PRIVATE_TARGETS: 'loopback' },
    seed: async (settings) =>
      expect(await runShorthop(['restore', folder], { settings })).toMatchObject({
        code: 0,
        stderr: expect.stringMatching(/Webhooks paused: 1\..*shorthop resume-webhooks/),
      }),
  });
  try {
    const client = restored.as(key);
    await shorten(client, 'Restored');
    await restored.visit(`/${code}`).expect(302);
    await eventually(async () => expect((await client.get(`/links/${code}`)).body.clicks).toBe(1));
    expect((await client.get('/webhooks')).body.webhooks).toMatchObject([{ inactive_reason: 'restored' }]);
    expect(receiver.received).toHaveLength(sentBefore);

    expect(await restored.command(['resume-webhooks'])).toMatchObject({
      code: 0,
      stdout: 'Webhooks resumed: 1\n',
    });
    const sent = await next(3);
    expect(sent.map(({ id }) => id)).toContain(waiting.id);
    expect(sent.map(summaryOf).sort()).toEqual(['Restored', 'Waiting', `click ${code}`]);
  } finally {
    await restored.stop();
  }
}, 120_000);
