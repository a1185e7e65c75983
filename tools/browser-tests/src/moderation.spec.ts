import { audit } from './support/audit';
import { expect, signIn, test } from './support/fixtures';
import { button, expectToast, field, heading, makeLink } from './support/steps';

test('a visitor reports a link, and an administrator blocks it', async ({ page, shorthop }) => {
  const { code, short_url } = await makeLink(shorthop.anonymous, { long_url: 'https://bank.example/login' });
  await page.goto(`/${code}+`);
  await page.getByRole('link', { name: 'Report' }).click();
  await expect(field(page, 'Short link')).toHaveValue(short_url);
  await field(page, 'What is wrong with it?').fill('It asks for my <b>card</b> number.');
  await audit(page, 'report');
  await button(page, 'Send report').click();
  await expect(heading(page, 'Report sent')).toBeVisible();

  await signIn(page, shorthop, await shorthop.account({ role: 'admin' }));
  await page.goto('/app/admin');
  const report = page.getByRole('listitem').filter({ hasText: 'my <b>card</b> number' });
  await expect(report).toContainText('https://bank.example/login');
  await audit(page, 'admin-reports');
  await button(report, 'Block').click();
  await expect(button(report, 'Unblock')).toBeVisible();
  await shorthop.visit(`/${code}`).expect(410);
  await button(report, 'Dismiss').click();
  await expect(page.getByText('No open reports')).toBeVisible();

  await page.getByRole('link', { name: 'Find a link' }).click();
  await field(page, 'Code or host').fill(short_url);
  await button(page, 'Find').click();
  await button(page, 'Unblock').click();
  await expectToast(page, 'Link unblocked.');
  await shorthop.visit(`/${code}`).expect(302);
});

test('an administrator finds links by host, suspends their owner, and lifts it from the record', async ({
  page,
  shorthop,
}) => {
  const owner = await shorthop.account();
  const admin = await shorthop.account({ role: 'admin' });
  const { code } = await makeLink(owner, { long_url: 'https://www.prizes.example/win' });
  const visitStatus = async () => (await shorthop.visit(`/${code}`)).status;
  await signIn(page, shorthop, admin);
  await page.goto('/app/admin?view=search');
  await field(page, 'Search by').selectOption('Destination host');
  await field(page, 'Code or host').fill('prizes.example');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('listitem')).toContainText(owner.email);
  await audit(page, 'admin-search');

  await button(page, 'Suspend owner').click();
  await button(page, 'Suspend').click();
  await expect.poll(visitStatus).toBe(410);

  await page.getByRole('link', { name: 'Record' }).click();
  const newest = page.getByRole('list', { name: 'Actions' }).getByRole('listitem').first();
  await expect(newest).toContainText(`Suspended ${owner.email}`);
  await expect(newest).toContainText(`by ${admin.email}`);
  await audit(page, 'admin-record');
  await button(newest, 'Lift suspension').click();
  await expect(newest).toContainText('Lifted the suspension');
  await expect.poll(visitStatus).toBe(302);
});

test('other accounts are not shown the administration', async ({ page, account }) => {
  await page.goto('/app/admin');
  await expect(heading(page, 'For administrators')).toBeVisible();
  await expect(page.getByRole('link', { name: 'Admin' })).toHaveCount(0);
  await account.get('/admin/reports').expect(403);
});
