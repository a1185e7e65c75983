import { DAY_MS, HOUR_MS } from '@shorthop/platform';
import { createAccounts } from '../accounts/accounts';
import { useTemporaryStorage } from '../storage/temporary-storage';
import { createAccountMail } from './account-mail';

const openStorage = useTemporaryStorage();
const dead = { code: 'invalid_request', extras: { field: 'token' } };

async function setUp() {
  const { stores } = openStorage();
  const time = { now: Date.UTC(2030, 0, 1) };
  const clock = () => time.now;
  const accounts = createAccounts(stores.accounts, clock);
  const account = await accounts.create({
    firstname: 'A',
    lastname: 'B',
    email: 'a@example.com',
    password: 'a password',
  });
  const send = jest.fn().mockResolvedValue(true);
  const mail = createAccountMail({
    store: stores.mailedTokens,
    accounts,
    apiKeys: stores.apiKeys,
    mailer: { send },
    publicUrl: 'https://go.example',
    clock,
  });
  const lastToken = () => /#token=(\S+)/.exec(send.mock.lastCall[0].text)[1];
  const confirmation = () => mail.resendConfirmation(account.id).then(lastToken);
  const reset = () => mail.sendReset(account.email).then(lastToken);
  return { time, accounts, account, mail, send, confirmation, reset };
}

it('lets a reset token live an hour, and a confirmation token a day', async () => {
  const { time, mail, confirmation, reset } = await setUp();
  const [resetToken, early, late] = [await reset(), await confirmation(), await confirmation()];
  time.now += HOUR_MS;
  await expect(mail.reset(resetToken, 'new password')).rejects.toMatchObject(dead);
  time.now += DAY_MS - HOUR_MS - 1;
  await mail.confirm(early);
  time.now += 1;
  await expect(mail.confirm(late)).rejects.toMatchObject(dead);
});

it('takes a token for its own purpose only', async () => {
  const { mail, confirmation, reset } = await setUp();
  await expect(mail.reset(await confirmation(), 'new password')).rejects.toMatchObject(dead);
  await expect(mail.confirm(await reset())).rejects.toMatchObject(dead);
});

it('ends the tokens sent to an address that the account has left', async () => {
  const { accounts, account, mail, confirmation, reset } = await setUp();
  const [confirmToken, resetToken] = [await confirmation(), await reset()];
  await accounts.change(account.id, () => ({ email: 'b@example.com' }));
  await expect(mail.confirm(confirmToken)).rejects.toMatchObject(dead);
  await expect(mail.reset(resetToken, 'new password')).rejects.toMatchObject(dead);
});

it('lets one of several resets at once through', async () => {
  const { mail, reset } = await setUp();
  const [first, second] = [await reset(), await reset()];
  const outcomes = await Promise.allSettled(
    [first, first, second].map((token) => mail.reset(token, 'new password')),
  );
  expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected', 'rejected']);
});

it('does not fail a sign-up when the outbox does', async () => {
  const { account, mail, send } = await setUp();
  send.mockRejectedValue(new Error('full'));
  await expect(mail.offerConfirmation(account)).resolves.toBeUndefined();
  await expect(mail.resendConfirmation(account.id)).rejects.toThrow('full');
});
