import { URI } from 'otpauth';
import { audit } from './support/audit';
import { expect, signIn, test } from './support/fixtures';
import { readQr } from './support/qr';
import { button, downloadFrom, expectToast, field, fill, heading, unfold } from './support/steps';

test('a second factor is set up from its QR code, and gives recovery codes', async ({ page, account }) => {
  await page.goto('/app/settings');
  await button(page, 'Set up a second factor').click();
  await field(page.getByRole('dialog'), 'Password').fill(account.password);
  await button(page, 'Continue').click();
  const image = page.getByRole('img', { name: 'QR code for your authenticator app' });
  await expect(page.getByRole('dialog')).toHaveCount(0);
  // Enlarged, since the test's reader needs more pixels than a phone's camera does.
  await image.evaluate(({ style }) => (style.zoom = '2.5'));
  const app = URI.parse(String(readQr(await image.screenshot()).text));
  await image.evaluate(({ style }) => (style.zoom = ''));
  await expect(field(page, 'setup key')).toHaveValue(app.secret.base32);
  await audit(page, 'second-factor-setup');
  await field(page, 'Code').fill(app.generate());
  await button(page, 'Turn on').click();
  const codes = String(await downloadFrom(page, button(page, 'Download')))
    .trim()
    .split('\n');
  await expect(page.getByRole('list', { name: 'Recovery codes' }).getByRole('listitem')).toHaveText(codes);
  await audit(page, 'recovery-codes');
});

test('the sign-in form asks for a code, until an administrator resets it', async ({
  page,
  shorthop,
  watch,
}) => {
  watch.expectError(/status of 401/);
  const [admin, person] = await Promise.all([shorthop.account({ role: 'admin' }), shorthop.account()]);
  const { email, password } = person;
  const started = await person.post('/users/me/totp', { password }).expect(200);
  const app = URI.parse((started.body as { otpauth_url: string }).otpauth_url);
  await person.post('/users/me/totp/confirm', { code: app.generate() }).expect(200);

  await page.goto('/app/sign-in?next=/app/settings');
  await fill(page, { Email: email, Password: password });
  await page.keyboard.press('Enter');
  await expect(field(page, 'Code')).toBeFocused();
  await field(page, 'Code').fill(app.generate({ timestamp: Date.now() + 30_000 }));
  await button(page, 'Sign in').click();
  await expect(heading(page, 'Settings')).toBeVisible();

  await signIn(page, shorthop, admin);
  await page.goto('/app/users');
  await field(page, 'Search by name or email').fill(email);
  await expect(page.getByRole('list', { name: 'Users' }).getByRole('listitem')).toHaveText([/Second factor/]);
  await button(page, `Actions for ${email}`).click();
  await page.getByRole('menuitem', { name: 'Reset second factor' }).click();
  await button(page, 'Reset').press('Enter');
  await expectToast(page, 'Second factor turned off.');
  await shorthop.anonymous.post('/auth/sign-in', { email, password }).expect(200);
});

test('a key is limited in Settings, and listed before its maker is shut out', async ({
  page,
  shorthop,
  account,
}) => {
  await page.goto('/app/settings');
  await field(page, 'Key name').fill('Dashboard');
  await unfold(page, 'Limit this key');
  await field(page, 'Works in').selectOption(account.id);
  await field(page, 'Expires').selectOption('In 30 days');
  await page.getByLabel('Read links').check();
  await button(page, 'Create key').click();
  const withKey = shorthop.as(await field(page, 'new API key').inputValue());
  await withKey.get('/links').expect(200);
  await withKey.post('/links', { long_url: 'https://example.com/' }).expect(403);
  await expect(page.getByRole('listitem').filter({ hasText: 'Dashboard' })).toContainText(
    /links:read.*Expires/,
  );
  await audit(page, 'key-limits');

  await signIn(page, shorthop, await shorthop.account({ role: 'admin' }));
  await page.goto('/app/users');
  await field(page, 'Search by name or email').fill(account.email);
  const row = page.getByRole('list', { name: 'Users' }).getByRole('listitem');
  await expect(row).toHaveCount(1);
  async function choose(name: string): Promise<void> {
    await button(page, `Actions for ${account.email}`).click();
    await page.getByRole('menuitem', { name }).click();
  }

  await choose('Change to the premium plan');
  await expect(row).toContainText('Premium');
  for (const [action, badge] of [
    ['Suspend', 'Suspended'],
    ['Deactivate', 'Deactivated'],
  ] as const) {
    await choose(action);
    await expect(page.getByRole('list', { name: 'API keys' })).toContainText(/Dashboard.*Last used/);
    // By keyboard: a quick click where the menu's item was counts as half of a double click.
    await button(page, action).press('Enter');
    await expect(row).toContainText(badge);
  }
  await withKey.get('/links').expect(401);
  await field(page, 'Search by name or email').clear();
  await expect(row.filter({ hasText: 'Administrator' }).first()).toBeVisible();
  await audit(page, 'users');
});
