import { gzipSync } from 'node:zlib';
import { audit } from './support/audit';
import { expect, test } from './support/fixtures';
import { clickTwice, dialog, listLinks } from './support/link-steps';
import { readQr } from './support/qr';
import {
  button,
  expectToast,
  fill,
  region,
  downloadFrom,
  field,
  heading,
  mailedLink,
  openMailedLink,
  shorten,
  unfold,
  valueOf,
} from './support/steps';

test('the home page loads under 100 kB of gzipped script', async ({ page }) => {
  const scripts: Promise<Buffer>[] = [];
  page.on('response', (response) => {
    if (response.request().resourceType() === 'script') scripts.push(response.body());
  });
  await page.goto('/', { waitUntil: 'networkidle' });
  await shorten(page, 'https://example.com/');

  const sizes = (await Promise.all(scripts)).map((script) => gzipSync(script).length);
  expect(sizes).not.toEqual([]);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(100_000);
});

test('by keyboard alone: paste, Enter, copy, and the link works', async ({ page, context, landing }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto('/');
  await expect(field(page, 'Long link')).toBeFocused();
  await audit(page, 'home');

  await page.keyboard.insertText(`${landing}/menu?day=1`);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('button', { name: /^Copy http/ })).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(page.getByRole('img', { name: 'QR code' })).toBeVisible();
  await audit(page, 'home-result');

  await page.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(page).toHaveURL(`${landing}/menu?day=1`);
});

test('the QR code decodes, as SVG and as print-size PNG', async ({ page, landing }) => {
  await page.goto('/');
  const shortUrl = await shorten(page, landing);
  const png = await downloadFrom(page, button(page, 'Download the QR code as PNG'));
  const svg = await downloadFrom(page, button(page, 'Download the QR code as SVG'));
  expect(readQr(png)).toEqual({ width: 2048, text: `${shortUrl}?qr=1` });

  await page.goto(landing);
  await page.setContent(`<img width="400" src="data:image/svg+xml;base64,${svg.toString('base64')}">`);
  expect(readQr(await page.getByRole('img').screenshot()).text).toBe(`${shortUrl}?qr=1`);
});

test('a refused link says why and keeps what was typed', async ({ page, watch }) => {
  watch.expectError(/status of 400/);
  await page.goto('/');
  await field(page, 'Long link').fill('ftp://example.com/file');
  await button(page, 'Shorten').click();

  await expect(page.getByRole('alert')).toContainText(/^Destination .*https/);
  await expect(field(page, 'Long link')).toBeFocused();
  await expect(field(page, 'Long link')).toHaveValue('ftp://example.com/file');
  await audit(page, 'home-error');
});

test('the UTM builder leaves the rest of the URL alone', async ({ page, shorthop, landing }) => {
  await page.goto('/');
  await field(page, 'Long link').fill(`${landing}/p?q=a+b&flag&t=%7e#top`);
  await unfold(page, 'Options');
  await unfold(page, 'UTM builder');
  await field(page, 'Source').pressSequentially('spring & co');
  await audit(page, 'home-options');

  const { pathname } = new URL(await shorten(page));
  await shorthop
    .visit(pathname)
    .expect('Location', `${landing}/p?q=a+b&flag&t=%7e&utm_source=spring%20%26%20co#top`);
});

test('a mailed management link shows, extends, deletes and restores', async ({ page, shorthop, landing }) => {
  await page.goto('/');
  await unfold(page, 'Options');
  await field(page, 'Email').fill('keeper@example.com');
  await field(page, 'Expires').selectOption('In 1 day');
  const { pathname } = new URL(await shorten(page, landing));
  await shorthop.visit(pathname).expect(302);

  const open = await openMailedLink(
    page,
    await mailedLink(shorthop, 'keeper@example.com', '/app/manage/'),
    'Continue',
  );
  await audit(page, 'manage-gate');
  await open.click();
  await expect(valueOf(page, 'Clicks')).toHaveText('1');
  await expect(button(page, 'Edit')).toHaveCount(0);
  await audit(page, 'manage');

  await button(page, 'Extend').click();
  await page.getByLabel('To 5 years from now').check();
  await audit(page, 'extend');
  await button(page.getByRole('dialog'), 'Extend').click();
  const inFiveYears = new Date(Date.now() + 1826 * 86_400_000);
  await expect(valueOf(page, 'Expires')).toContainText(
    inFiveYears.toLocaleDateString('en-GB', { year: 'numeric', timeZone: 'Asia/Kathmandu' }),
  );

  await button(page, 'Delete').click();
  await expect(button(page, 'Restore')).toBeFocused();
  await shorthop.visit(pathname).expect(410);
  await button(page, 'Undo').click();
  await expect(button(page, 'Delete')).toBeVisible();
  await shorthop.visit(pathname).expect(302);
});

test('the management link on the home page works whole, and not cut short', async ({
  page,
  landing,
  watch,
}) => {
  watch.expectError(/status of 401/);
  await page.goto('/');
  await shorten(page, `${landing}/kept`);
  const link = await field(page, 'management link').inputValue();

  await page.goto(link);
  await button(page, 'Continue').click();
  await expect(valueOf(page, 'Destination')).toHaveText(`${landing}/kept`);
  await expect(button(page, 'Extend')).toHaveCount(0);
  await page.goto(link.slice(0, -3));
  await expect(heading(page, 'Link not found')).toBeVisible();
  await page.goto(link.slice(0, link.indexOf('#')));
  await expect(heading(page, 'This link is incomplete')).toBeVisible();
});

test('a double click on Shorten makes one link', async ({ page, landing }) => {
  const creates: string[] = [];
  page.on('request', (request) => request.method() === 'POST' && creates.push(request.url()));
  await page.clock.install();
  await page.goto('/');
  await field(page, 'Long link').fill(landing);
  await clickTwice(button(page, 'Shorten'), region(page, 'Short link'));
  await expect(page.getByRole('button', { name: /^Copy http/ })).toBeFocused();
  expect(creates).toHaveLength(1);
});

test('an anonymous link and typed text outlast signing in, and the account claims the link', async ({
  page,
  shorthop,
  landing,
}) => {
  const account = await shorthop.account();
  await page.goto('/');
  const shortUrl = await shorten(page, `${landing}/early`);
  const managementLink = await field(page, 'management link').inputValue();
  await page.getByRole('link', { name: 'Sign up' }).click();
  await page.reload();
  await page.goBack();
  await expect(field(page, 'management link')).toHaveValue(managementLink);

  await field(page, 'Long link').fill(`${landing}/typed`);
  await unfold(page, 'Options');
  await page.getByRole('main').getByRole('link', { name: 'Sign in' }).click();
  await expect(heading(page, 'Sign in')).toBeVisible();
  await fill(page, { Email: account.email, Password: account.password });
  await button(page, 'Sign in').click();
  await expect(field(page, 'Long link')).toHaveValue(`${landing}/typed`);

  await button(page, 'Add to my account').click();
  await expectToast(page, '1 link added to your account.');
  await expect(field(page, 'management link')).toHaveCount(0);
  expect(await listLinks(account)).toMatchObject([{ short_url: shortUrl }]);
});

test('Shorten makes no ownerless link once the session has ended', async ({
  page,
  account,
  landing,
  watch,
}) => {
  watch.expectError(/status of 401/);
  await page.goto('/');
  await field(page, 'Long link').fill(`${landing}/mine`);
  await page.context().clearCookies();
  await button(page, 'Shorten').click();

  await field(dialog(page, 'You are signed out'), 'Password').fill(account.password);
  await page.keyboard.press('Enter');
  await expect(dialog(page)).toHaveCount(0);
  await button(page, 'Shorten').click();
  await expect(region(page, 'Short link')).toHaveCount(1);
  expect(await listLinks(account)).toMatchObject([{ long_url: `${landing}/mine` }]);
});
