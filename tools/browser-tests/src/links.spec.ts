import type { Page } from '@playwright/test';
import { audit } from './support/audit';
import { expect, test } from './support/fixtures';
import { button, expectToast, field, fill, makeLink, readLink, region, valueOf } from './support/steps';

const rows = (page: Page) => page.getByRole('list', { name: 'Links' }).getByRole('listitem');

test('search, tags and status narrow the list', async ({ page, account, landing }) => {
  const gone = await makeLink(account, { long_url: `${landing}/old`, title: 'Winter hours' });
  await account.delete(`/links/${gone.code}`).expect(204);
  await makeLink(account, { long_url: `${landing}/brief`, ttl: 1 });
  await makeLink(account, {
    long_url: `${landing}/${'very-long/'.repeat(40)}`,
    password: 'sesame',
    tags: ['staff'],
  });
  await makeLink(account, {
    long_url: `${landing}/jobs`,
    title: 'Open roles',
    tags: ['print'],
    expires_at: null,
  });
  await makeLink(account, { long_url: `${landing}/menu`, title: 'Café menu', tags: ['print', 'food'] });
  await expect.poll(async () => (await account.get('/links?status=expired')).body.links).toHaveLength(1);

  await page.goto('/app/links');
  await expect(rows(page)).toHaveCount(4);
  await audit(page, 'links');
  await field(page, 'Search links').pressSequentially('CAFÉ me');
  await expect(rows(page)).toHaveText([/Café menu/]);
  await rows(page).getByRole('link', { name: 'print' }).click();
  await expect(rows(page)).toHaveText([/Café menu/, /Open roles/]);
  await field(page, 'Status').selectOption('Deleted');
  await button(page, 'Clear the filters').click();
  await field(page, 'Status').selectOption('Deleted');
  await page.reload();
  await expect(rows(page)).toHaveText([/Winter hours.*Restore/]);

  await field(page, 'Status').selectOption('Expired');
  await button(page, 'Extend').click();
  await button(page.getByRole('dialog'), 'Extend').click();
  await expect(rows(page)).toHaveText([/brief.*expires/]);
  expect((await account.get('/links?status=expired')).body.links).toEqual([]);
});

test('a long list comes a page at a time, and search reaches all of it', async ({
  page,
  account,
  landing,
}) => {
  await makeLink(account, { long_url: `${landing}/needle` });
  const links = Array.from({ length: 120 }, (_, index) => ({ long_url: `${landing}/hay/${index}` }));
  await account.post('/links/bulk', { links }).expect(200);

  await page.goto('/app/links');
  await expect(rows(page)).toHaveCount(50);
  await button(page, 'Show more').click();
  await expect(rows(page)).toHaveCount(100);
  await field(page, 'Search links').fill('needle');
  await expect(rows(page)).toHaveText([/needle/]);
});

test('by keyboard alone: edit in place, delete and undo', async ({ page, account, shorthop, landing }) => {
  const { code } = await makeLink(account, { long_url: `${landing}/first` });
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await page.goto('/app/links');
  await expect(rows(page)).toHaveCount(1);
  await press('Tab');
  await expect(button(page, 'Skip to content')).toBeFocused();
  await press('Enter', 'Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Tab', 'Enter');
  await expect(field(page, 'Destination')).toBeFocused();

  await press('ControlOrMeta+A');
  await page.keyboard.insertText(`${landing}/second`);
  for (const text of ['A title', 'one,two']) {
    await press('Tab');
    await page.keyboard.type(text);
  }
  await audit(page, 'links-edit');
  await press('Enter', 'Enter');
  await expect(button(page, 'Edit')).toBeFocused();
  expect(await readLink(account, code)).toMatchObject({ title: 'A title', tags: ['one', 'two'] });

  await press('Tab', 'Tab', 'Enter');
  await expect(button(page, 'Undo')).toBeFocused();
  await shorthop.visit(`/${code}`).expect(410);
  await audit(page, 'links-deleted');
  await press('Enter');
  await expectToast(page, 'Link restored.');
  await shorthop.visit(`/${code}`).expect('Location', `${landing}/second`);
});

test('an edit that lost a race says so and keeps what was typed', async ({
  page,
  account,
  landing,
  watch,
}) => {
  watch.expectError(/status of 412/);
  const { code } = await makeLink(account, { long_url: `${landing}/first` });
  await page.goto(`/app/links/${code}`);
  await button(page, 'Edit').click();
  await fill(page, { Title: 'Mine' });
  await account.patch(`/links/${code}`, { long_url: `${landing}/theirs` }).expect(200);
  await expect(valueOf(page, 'Destination').first()).toHaveText(`${landing}/theirs`);

  await button(page, 'Save').click();
  await expect(page.getByRole('alert')).toContainText(/changed while you were editing.*\/theirs/);
  await expect(field(page, 'Title')).toHaveValue('Mine');
  await expect(field(page, 'Destination')).toHaveValue(`${landing}/theirs`);
  expect((await readLink(account, code)).title).toBeNull();
  await audit(page, 'link-conflict');

  await button(page, 'Save').click();
  await expectToast(page, 'Link saved.');
  expect(await readLink(account, code)).toMatchObject({ title: 'Mine', long_url: `${landing}/theirs` });
});

test('the history steps back to an earlier destination', async ({ page, account, shorthop, landing }) => {
  await makeLink(account, { long_url: `${landing}/first`, alias: 'crème-🍋' });
  const path = encodeURI('/crème-🍋');
  await account.patch(`/links${path}`, { long_url: `${landing}/second` }).expect(200);
  await page.goto('/app/links');
  await page.getByRole('link', { name: 'crème-🍋' }).click();

  await button(page, `Go back to ${landing}/first`).click();
  await expect(region(page, 'History').getByRole('listitem')).toHaveText([/Edited/, /Edited/, /Created/]);
  await shorthop.visit(path).expect('Location', `${landing}/first`);
});

test('markup in a title or tag shows as text', async ({ page, account, shorthop, landing }) => {
  const markup = '<img src=x onerror=alert(1)>';
  const { code } = await makeLink(account, { long_url: landing, title: markup, tags: [markup] });
  await shorthop.visit(`/${code}`).expect(302);

  for (const path of ['/app/overview', '/app/links', `/app/links/${code}`]) {
    await page.goto(path);
    await expect(page.getByText(markup).first()).toBeVisible();
    await expect(page.locator('img[src="x"]')).toHaveCount(0);
  }
  await expect(page).toHaveTitle(`${markup} · Shorthop`);
});

test('a list that did not load says so and can be tried again', async ({ page, account, landing, watch }) => {
  watch.expectError(/ERR_FAILED/);
  await makeLink(account, { long_url: landing });
  await page.route('**/api/v1/links', (route) => route.abort());
  await page.goto('/app/links');
  await expect(page.getByRole('alert')).toContainText('could not be reached');
  await audit(page, 'links-error');

  await page.unrouteAll();
  await button(page, 'Try again').click();
  await expect(rows(page)).toHaveCount(1);
});
