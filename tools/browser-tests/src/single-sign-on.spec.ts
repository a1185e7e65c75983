import type { Locator, Page } from '@playwright/test';
import { apiClient, freePort, type Shorthop, type TestSettings } from '@shorthop/testing';
import { URI } from 'otpauth';
import { audit } from './support/audit';
import { test as base, expect } from './support/fixtures';
import { newSigningKey, startIdentityProvider, type IdentityProvider } from './support/identity-provider';
import { button, expectToast, field, fill, heading, region } from './support/steps';

const test = base.extend<{
  provider: IdentityProvider;
  start: (settings?: TestSettings) => Promise<Shorthop>;
}>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads what a fixture needs from its first parameter
  provider: async ({}, use) => {
    const provider = await startIdentityProvider();
    await use(provider);
    provider.stop();
  },
  start: ({ provider, startOwn }, use) =>
    use(async (settings) => {
      const shorthop = await startOwn({ settings: { ...provider.settings, ...settings } });
      provider.register(String(shorthop.settings.PUBLIC_URL));
      return shorthop;
    }),
});

const verified = (email: string): object => ({
  email,
  email_verified: true,
  given_name: 'Zoë',
  family_name: 'Ng',
});
const signOnLink = (page: Page): Locator => page.getByRole('link', { name: 'Sign in with Acme' });
const expectRefusal = (page: Page, text: string): Promise<void> =>
  expect(page.getByRole('alert')).toContainText(text);

async function logInAtProvider(page: Page, subject: string): Promise<void> {
  await field(page, 'Subject').fill(subject);
  await button(page, 'Continue').click();
}

/** In a browser that has no session, here or at the provider. */
async function signOn(page: Page, url: string, subject: string): Promise<void> {
  await page.goto('about:blank');
  await page.context().clearCookies();
  await page.goto(`${url}/api/v1/auth/oidc/start?next=/app/settings`);
  await logInAtProvider(page, subject);
}

async function expectSignedIn(page: Page, email: string): Promise<void> {
  await expect(heading(page, 'Settings')).toBeVisible();
  await expect(field(page, 'Email')).toHaveValue(email);
}

test('an identity joins an account through a verified address, and never past its second factor', async ({
  page,
  provider,
  start,
  watch,
}) => {
  watch.expectError(/status of 401/);
  const shorthop = await start();
  const { url } = shorthop;
  const ada = await shorthop.account({ email: 'ada@acme.example' });

  provider.people.set('ada', verified('Ada@Acme.example'));
  await signOn(page, url, 'ada');
  await expectRefusal(page, 'has not confirmed it');
  await audit(page, 'sign-in-with-provider');

  await shorthop.command(['users', 'set', ada.email, '--confirm-email', '--role', 'admin']);
  provider.people.set('claimant', { email: ada.email, email_verified: false });
  await signOn(page, url, 'claimant');
  await expectRefusal(page, 'has not verified your email');

  const started = await ada.post('/users/me/totp', { password: ada.password }).expect(200);
  const app = URI.parse((started.body as { otpauth_url: string }).otpauth_url);
  const confirmed = await ada.post('/users/me/totp/confirm', { code: app.generate() }).expect(200);
  const [recoveryCode = ''] = (confirmed.body as { recovery_codes: string[] }).recovery_codes;
  await signOn(page, url, 'ada');
  await field(page, 'Code').fill('wrong');
  await page.keyboard.press('Enter');
  await expectRefusal(page, 'Code is wrong');
  await audit(page, 'second-factor');
  expect((await page.request.get(`${url}/api/v1/users/me`)).status()).toBe(401);
  expect((await ada.get('/admin/users')).body).toMatchObject({ users: [{ single_sign_on: false }] });
  await field(page, 'Code').fill(recoveryCode);
  await button(page, 'Sign in').click();
  await expectSignedIn(page, ada.email);
  await ada.delete('/users/me/totp', { password: ada.password }).expect(204);

  // The provider gives her another address, and her old one to someone else.
  provider.people.set('ada', verified('lovelace@acme.example')).set('successor', verified(ada.email));
  await signOn(page, url, 'successor');
  await expectRefusal(page, 'belongs to another user');
  await signOn(page, url, 'ada');
  await expectSignedIn(page, ada.email);
});

test('an account without a password signs in afresh to change its email or delete itself', async ({
  page,
  provider,
  start,
  watch,
}) => {
  watch.expectError(/status of 403/);
  const shorthop = await start();
  provider.people.set('zoe', verified('zoe@acme.example'));
  provider.setFaults({ claims: { auth_time: Math.floor(Date.now() / 1000) - 3600 } });
  await signOn(page, shorthop.url, 'zoe');
  await expect(field(page, 'First name')).toHaveValue('Zoë');
  provider.setFaults({});

  const emailCard = region(page, 'Email address');
  await field(page, 'Email').fill('new@acme.example');
  await button(page, 'Change email').click();
  await expectRefusal(page, 'sign in again');
  await audit(page, 'settings-without-password');
  const headers = { Origin: shorthop.url };
  const deletion = await page.request.delete(`${shorthop.url}/api/v1/users/me`, {
    headers,
    data: { password: '' },
  });
  expect(await deletion.json()).toMatchObject({ code: 'fresh_sign_in_required' });

  // The provider asks again, though it has a session.
  await emailCard.getByRole('link', { name: 'Sign in again' }).click();
  await logInAtProvider(page, 'zoe');
  await field(page, 'Email').fill('new@acme.example');
  await button(page, 'Change email').click();
  await expectToast(page, 'Email changed.');
  await button(page, 'Delete account').click();
  await button(page, 'Delete for good').click();
  await expectToast(page, 'Your account is deleted.');

  await signOn(page, shorthop.url, 'zoe');
  await expectSignedIn(page, 'zoe@acme.example');
});

test('a private instance without passwords admits its domains and the invited, and its operator by a link', async ({
  page,
  provider,
  start,
}) => {
  // On another site than the provider, so that the cookies' SameSite rules apply.
  const port = await freePort();
  const url = `http://go.test:${port}`;
  const shorthop = await start({
    PORT: String(port),
    PUBLIC_URL: url,
    ACCESS: 'private',
    PASSWORD_SIGN_IN: 'off',
    OIDC_EMAIL_DOMAINS: 'acme.example',
  });
  const anonymous = apiClient(`http://127.0.0.1:${port}`);
  for (const call of ['sign-in', 'sign-up', 'forgot-password', 'reset-password'])
    await anonymous.post(`/auth/${call}`, {}).expect(403);

  provider.people
    .set('staff', verified('staff@acme.example'))
    .set('guest', verified('guest@not-acme.example'));
  await page.goto(`${url}/app/settings`);
  await expect(signOnLink(page)).toBeVisible();
  await expect(field(page, 'Password')).toHaveCount(0);
  await signOnLink(page).click();
  await logInAtProvider(page, 'staff');
  await expectSignedIn(page, 'staff@acme.example');
  await expect(page.getByText(/plan\b|premium/i)).toHaveCount(0);
  await signOn(page, url, 'guest');
  await expectRefusal(page, 'Ask an administrator to invite you');

  provider.stop();
  await shorthop.command(['users', 'add', 'ops@example.com', '--role', 'admin']);
  await page.goto((await shorthop.command(['users', 'sign-in-link', 'ops@example.com'])).stdout.trim());
  await button(page, 'Sign in').click();
  await page.getByRole('link', { name: 'Users' }).click();
  await button(page, 'Invite').click();
  await fill(page, { Email: 'guest@not-acme.example' });
  await button(page, 'Create invitation').click();
  await expect(field(page, 'invitation link')).toBeVisible();
  await button(page, 'Actions for staff@acme.example').click();
  await expect(page.getByRole('menuitem')).toHaveText([/Make administrator/, /Deactivate/, /Suspend/]);
  await page.getByRole('menuitem', { name: 'Deactivate' }).click();
  await button(page, 'Deactivate').press('Enter');
  await expectToast(page, 'Account deactivated.');

  await provider.restart();
  await signOn(page, url, 'guest');
  await expectSignedIn(page, 'guest@not-acme.example');
  await signOn(page, url, 'staff');
  await expectRefusal(page, 'deactivated or suspended');
});

test('a provider that is down, slow or wrong signs nobody in', async ({ page, provider, start }) => {
  const shorthop = await start();
  const { url } = shorthop;
  const startUrl = `${url}/api/v1/auth/oidc/start`;
  provider.people.set('zoe', verified('zoe@acme.example'));

  await page.goto(startUrl);
  await button(page, 'Cancel').click();
  await expectRefusal(page, 'cancelled');

  await page.goto(startUrl);
  provider.setFaults({ claims: { aud: 'another-client' } });
  await logInAtProvider(page, 'zoe');
  await expectRefusal(page, 'could not be verified');
  expect(shorthop.logs()).toContain('(audience)');
  // The provider now has a session, and answers without asking.
  for (const faults of [
    { claims: { iss: 'https://another.example' } },
    { claims: { nonce: 'another' } },
    { claims: { exp: 1 } },
    { signingKey: newSigningKey() },
    { discoveredIssuer: 'https://another.example' },
  ]) {
    provider.setFaults(faults);
    await page.goto(startUrl);
    await expect(page).toHaveURL(/error=invalid_answer/);
  }

  // An answer that was meant for another browser, and one whose state was changed.
  provider.setFaults({});
  const redirectOf = async (from: string): Promise<string> =>
    String((await page.request.get(from, { maxRedirects: 0 })).headers().location);
  const callback = await redirectOf(await redirectOf(startUrl));
  expect((await fetch(callback, { redirect: 'manual' })).headers.get('location')).toContain('error=expired');
  expect(await redirectOf(callback.replace('state=', 'state=x'))).toContain('error=expired');

  provider.stop();
  await page.goto(startUrl);
  await expectRefusal(page, 'not answering');
  await provider.restart();

  // While the provider takes its time, other calls are answered. The page that was asked for is not ours, and is ignored.
  provider.setFaults({
    delay: (path) => (path === '/token' ? shorthop.anonymous.get('/instance').expect(200) : undefined),
  });
  await page.goto(`${startUrl}?next=//elsewhere.test/`);
  await expect(page).toHaveURL(`${url}/app/links`);

  await page.goto('about:blank');
  await shorthop.halt();
  await shorthop.resume({ OIDC_TIMEOUT_SECONDS: '1' });
  provider.setFaults({ delay: (path) => (path === '/token' ? new Promise(() => undefined) : undefined) });
  await page.goto(startUrl);
  await expectRefusal(page, 'not answering');
});
