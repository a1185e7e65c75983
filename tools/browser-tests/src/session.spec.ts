import type { Page } from '@playwright/test';
import { audit } from './support/audit';
import { expect, signIn, test } from './support/fixtures';
import {
  button,
  expectToast,
  field,
  fill,
  heading,
  mailedLink,
  makeLink,
  region,
  valueOf,
} from './support/steps';

const signedOutDialog = (page: Page) => page.getByRole('dialog', { name: 'You are signed out' });

/** As another tab would: the session ends, and the cookie goes with it. */
async function signOutElsewhere(page: Page): Promise<void> {
  const headers = { Origin: new URL(page.url()).origin };
  await expect(await page.request.post('/api/v1/auth/sign-out', { data: {}, headers })).toBeOK();
}

async function signInAgain(page: Page, password: string): Promise<void> {
  await field(signedOutDialog(page), 'Password').fill(password);
  await page.keyboard.press('Enter');
  await expect(signedOutDialog(page)).toHaveCount(0);
}

test.beforeEach(({ watch }) => watch.expectError(/status of 401/));

test('Shorten makes no ownerless link once the session has ended', async ({ page, account, landing }) => {
  await page.goto('/');
  await field(page, 'Long link').fill(landing);
  await signOutElsewhere(page);
  const [answer] = await Promise.all([
    page.waitForResponse('**/api/v1/links?*'),
    page.keyboard.press('Enter'),
  ]);
  expect(answer.status()).toBe(401);

  await signInAgain(page, account.password);
  await expect(field(page, 'Long link')).toHaveValue(landing);
  await field(page, 'Long link').press('Enter');
  await expect.poll(async () => (await account.get('/links')).body.links.length).toBe(1);
});

test('a form keeps its text while its owner signs in again', async ({ page, account }) => {
  await page.goto('/app/settings');
  await field(page, 'First name').fill('Typed');
  await account
    .patch('/users/me', { password: 'a new password', current_password: account.password })
    .expect(200);
  await button(page, 'Save name').click();
  await signInAgain(page, 'a new password');

  await expect(page.getByRole('alert')).toContainText('You were signed out');
  await expect(field(page, 'First name')).toHaveValue('Typed');
  await button(page, 'Save name').click();
  await expectToast(page, 'Name saved.');

  await signOutElsewhere(page);
  await button(page, 'Sign out').click();
  await expect(page.getByRole('link', { name: 'Sign in' })).toBeVisible();
  await expect(signedOutDialog(page)).toHaveCount(0);
});

test('statistics go on after signing in again', async ({ page, account, shorthop, landing }) => {
  const { code } = await makeLink(account, { long_url: landing });
  await page.goto('/app/overview');
  await expect(valueOf(page, 'Clicks')).toHaveText('0');
  await signOutElsewhere(page);
  await shorthop.visit(`/${code}`).expect(302);
  await signInAgain(page, account.password);
  await expect(valueOf(page, 'Clicks')).toHaveText('1');
});

test('nothing is done for, or shown to, another account that signed in elsewhere', async ({
  page,
  account,
  shorthop,
}) => {
  await account.post('/api-keys', { name: 'Key of the first' }).expect(201);
  await page.goto('/app/settings');
  await expect(page.getByText('Key of the first')).toBeVisible();
  const other = await shorthop.account();
  await signIn(page, shorthop, other);

  await field(page, 'Key name').fill('Meant for the first');
  await page.keyboard.press('Enter');
  await expect(field(page, 'Email')).toHaveValue(other.email);
  await expect(page.getByText('You have no keys.')).toBeVisible();
  expect((await other.get('/api-keys')).body.api_keys).toEqual([]);
});

test('the mail limit is stated, and neither it nor wrong passwords stop a reset', async ({
  page,
  startOwn,
  watch,
}) => {
  watch.expectError(/status of 429/);
  const own = await startOwn({ settings: { RATE_LIMITS: 'on' } });
  const account = await own.account();
  await signIn(page, own, account);
  await page.goto(`${own.url}/app/settings`);
  // Signing up sent the first mail.
  for (let sent = 1; sent < 3; sent++) await account.post('/auth/resend-verification').expect(202);
  await button(page, 'Send the link again').click();
  await expectToast(page, '3 mails in 24 hours');
  // Another spelling of the same mailbox.
  const email = account.email.replace('@', '+again@');
  await fill(region(page, 'Email address'), { Email: email, 'Current password': account.password });
  await button(page, 'Change email').click();
  await expectToast(page, 'Email changed. No confirmation link was sent');
  await button(page, 'Sign out').click();

  await page.getByRole('link', { name: 'Sign in' }).click();
  for (let tries = 0; tries < 10; tries++) {
    await own.anonymous.post('/auth/sign-in', { email, password: 'not the password' }).expect(401);
  }
  await fill(page, { Email: email, Password: 'not the password' });
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText(/Try again in \d+ minutes/);

  await page.getByRole('link', { name: 'Forgot your password?' }).click();
  await expect(heading(page, 'Forgot your password?')).toBeVisible();
  await field(page, 'Email').fill(email);
  await page.keyboard.press('Enter');
  await expect(page.getByText(/at most \d+ of these mails/)).toBeVisible();
  await audit(page, 'reset-sent');

  await page.goto(await mailedLink(own, email, '/app/reset-password'));
  await field(page, 'New password').fill('another password');
  await page.keyboard.press('Enter');
  await fill(page, { Email: email, Password: 'another password' });
  await page.keyboard.press('Enter');
  await expect(button(page, 'Sign out')).toBeVisible();
});
