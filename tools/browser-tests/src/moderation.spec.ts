import { audit } from './support/audit';
import { clickTwice, countCalls } from './support/double-click';
import { expect, signIn, test } from './support/fixtures';
import { button, expectToast, field, heading, makeLink } from './support/steps';

test('a visitor reports a link, and an administrator blocks it', async ({ page, shorthop }) => {
  const { code, short_url } = await makeLink(shorthop.anonymous, { long_url: 'https://bank.example/login' });
  await page.goto(`/${code}+`);
  await page.getByRole('link', { name: 'Report' }).click();
  await expect(field(page, 'Short link')).toHaveValue(short_url);
  await field(page, 'What is wrong with it?').fill('It asks for my <b>card</b> number.');
  await audit(page, 'report');
  await clickTwice(page, button(page, 'Send report'));
  await expect(heading(page, 'Report sent')).toBeVisible();

  await signIn(page, shorthop, await shorthop.account({ role: 'admin' }));
  await page.goto('/app/admin');
  const report = page.getByRole('listitem').filter({ hasText: 'my <b>card</b> number' });
  await expect(report).toContainText('https://bank.example/login');
  await audit(page, 'admin-reports');
  await expect(report).toHaveCount(1);
  await shorthop.anonymous.post('/reports', { short_url, reason: 'It asks for my card too.' }).expect(202);
  await button(report, 'Block').click();
  await expect(page.getByText('No open reports')).toBeVisible();
  await shorthop.visit(`/${code}`).expect(410);

  await page.getByRole('link', { name: 'Find a link' }).click();
  await field(page, 'Code or host').fill(short_url);
  await button(page, 'Find').click();
  await clickTwice(page, button(page, 'Unblock'));
  await expectToast(page, 'Link unblocked.');
  await shorthop.visit(`/${code}`).expect(302);
  await clickTwice(page, button(page, 'Block'));
  await expect(button(page, 'Unblock')).toBeVisible();
  await shorthop.visit(`/${code}`).expect(410);
});

test('a report shows what was reported, and a double click dismisses only one', async ({
  page,
  shorthop,
  watch,
}) => {
  watch.expectError(/status of 404.*admin\/reports/);
  const admin = await shorthop.account({ role: 'admin' });
  const { code, short_url } = await makeLink(admin, { long_url: 'https://bank.example/steal' });
  for (const reason of ['First', 'Second']) {
    await shorthop.anonymous.post('/reports', { short_url, reason }).expect(202);
  }
  await admin.patch(`/links/${code}`, { long_url: 'https://kittens.example/' }).expect(200);
  await signIn(page, shorthop, admin);
  await page.goto('/app/admin');

  const reports = page.getByRole('list', { name: 'Reports' }).getByRole('listitem');
  await expect(reports.first()).toContainText(/When it was reported.*bank.example\/steal.*Leads to.*kittens/);
  await expect(button(page, 'Suspend owner')).toHaveCount(0);
  await audit(page, 'admin-changed-report');

  const dismissals = countCalls(page, 'DELETE');
  await clickTwice(page, button(reports.first(), 'Dismiss'));
  await expect(reports).toHaveCount(1);
  expect(dismissals()).toBe(1);

  // Another administrator was quicker.
  const [last] = (await admin.get('/admin/reports')).body.reports;
  await admin.delete(`/admin/reports/${last.id}`).expect(204);
  await button(page, 'Dismiss').click();
  await expect(page.getByText('No open reports')).toBeVisible();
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

  const later = await makeLink(owner, { long_url: 'https://prizes.example/later' });
  await button(page, 'Find').click();
  const row = page.getByRole('listitem').filter({ hasText: later.code });
  await button(row, 'Suspend owner').click();
  await clickTwice(page, button(page, 'Suspend'));
  await expect.poll(visitStatus).toBe(410);

  // Unblock would be refused now, and a block by hand outlasts the suspension.
  await button(row, 'Block').click();
  await expect(row).toContainText('An administrator');
  await expect(row.getByRole('button')).toHaveText(['Lift suspension']);
  await audit(page, 'admin-suspended');

  await page.getByRole('link', { name: 'Record' }).click();
  const actions = page.getByRole('list', { name: 'Actions' }).getByRole('listitem');
  const suspension = actions.filter({ hasText: `Suspended ${owner.email}` });
  await expect(suspension).toContainText(`by ${admin.email}`);
  await audit(page, 'admin-record');
  await clickTwice(page, button(suspension, 'Lift suspension'));
  await expect(actions.first()).toContainText('Lifted the suspension');
  await expect.poll(visitStatus).toBe(302);
  await shorthop.visit(`/${later.code}`).expect(410);

  await actions.getByRole('link', { name: later.code }).click();
  await expect(button(row, 'Unblock')).toBeVisible();
});

test('other accounts are not shown the administration', async ({ page, account }) => {
  await page.goto('/app/admin');
  await expect(heading(page, 'For administrators')).toBeVisible();
  await expect(page.getByRole('link', { name: 'Admin' })).toHaveCount(0);
  await account.get('/admin/reports').expect(403);
});
