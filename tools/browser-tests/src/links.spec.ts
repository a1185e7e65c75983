import { audit } from './support/audit';
import { expect, SECOND_DOMAIN, test } from './support/fixtures';
import {
  chooseFilter,
  chooseInRow,
  clickTwice,
  dialog,
  listLinks,
  loseAnswers,
  makeLinks,
  rows,
} from './support/link-steps';
import { button, expectToast, field, heading, makeLink, readLink, region } from './support/steps';

const DAY = 86_400;

test('search, tags, domain and status narrow the list, and are kept in the address', async ({
  page,
  account,
  landing,
}) => {
  const gone = await makeLink(account, { long_url: `${landing}/old`, title: 'Winter hours' });
  await account.delete(`/links/${gone.code}`).expect(204);
  await makeLink(account, {
    long_url: `${landing}/${'very-long/'.repeat(40)}`,
    password: 'sesame',
    domain: SECOND_DOMAIN,
  });
  await makeLink(account, { long_url: `${landing}/jobs`, title: 'Open roles', tags: ['print'] });
  await makeLink(account, {
    long_url: `${landing}/menu?utm_source=poster&day=1`,
    title: 'Café menu',
    tags: ['print', 'food & 100%'],
  });

  await page.goto('/app/links');
  await expect(page.getByRole('status').filter({ hasText: '3 links' })).toBeVisible();
  await expect(rows(page).first()).toContainText('/menu?day=1');
  await expect(rows(page).filter({ hasText: /expires/i })).toHaveCount(0);
  await audit(page, 'links');

  await page.keyboard.press('/');
  await page.keyboard.type('me CAFÉ');
  await expect(rows(page)).toHaveText([/Café menu/]);
  await field(page, 'Search links').clear();
  await rows(page).filter({ hasText: 'Open roles' }).getByRole('link', { name: 'print' }).click();
  await expect(rows(page)).toHaveText([/Café menu/, /Open roles/]);
  await field(page, 'Filter by tag').click();
  await page.getByRole('option', { name: 'food' }).click();
  await page.reload();
  await expect(rows(page)).toHaveText([/Café menu/]);
  await page.goBack();
  await expect(rows(page)).toHaveCount(2);

  await chooseFilter(page, 'Domain', SECOND_DOMAIN);
  await page.getByRole('link', { name: 'Clear the filters' }).click();
  await chooseFilter(page, 'Domain', SECOND_DOMAIN);
  await expect(rows(page)).toHaveText([/very-long/]);
  await page.goBack();
  await chooseFilter(page, 'Status', 'Deleted');
  await expect(rows(page)).toHaveText([/Winter hours.*Restore/]);
});

test('Show more keeps the focus in the list, and Back returns to the same place', async ({
  page,
  account,
  landing,
}) => {
  await makeLinks(account, 70, (index) => ({ long_url: `${landing}/${index}`, title: `Page ${index}` }));
  await page.goto('/app/links');
  await expect(rows(page)).toHaveCount(50);
  await button(page, 'Show more').press('Enter');
  await expect(rows(page).nth(50)).toBeFocused();

  const followed = rows(page).nth(60).getByRole('link');
  await followed.scrollIntoViewIfNeeded();
  const place = await followed.boundingBox();
  for (const reloads of [false, true]) {
    await followed.click();
    await expect(region(page, 'History')).toBeVisible();
    if (reloads) await page.reload();
    await page.goBack();
    await expect(followed).toBeFocused();
    expect(await followed.boundingBox()).toEqual(place);
  }
});

test('links that expire soon are announced and marked, until they are extended', async ({
  page,
  account,
  landing,
}) => {
  await makeLink(account, { long_url: `${landing}/later`, ttl: 40 * DAY });
  await makeLink(account, { long_url: `${landing}/soon`, ttl: 3 * DAY });
  await page.goto('/app/links');
  await expectToast(page, '1 link will expire within 30 days');
  await page.getByRole('link', { name: 'Review and extend' }).click();
  await expect(rows(page)).toHaveText([/Expires in 3 days/]);

  await chooseInRow(rows(page), 'Extend');
  await button(dialog(page), 'Extend').click();
  await expectToast(page, 'Link extended.');
  await expect(button(page, 'More')).toBeFocused();
  await page.goBack();
  await expect(rows(page)).toHaveCount(2);
  await expect(page.getByText(/will expire|Expires in/)).toHaveCount(0);
});

test('by keyboard alone: edit, delete and undo', async ({ page, account, shorthop, landing }) => {
  const { code } = await makeLink(account, { long_url: `${landing}/first` });
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  const choose = async (key: string, item: string) => {
    await expect(button(page, 'More')).toBeFocused();
    await press(key);
    await expect(page.getByRole('menuitem', { name: item })).toBeFocused();
    await press('Enter');
  };
  await page.goto('/app/links');
  await expect(rows(page)).toHaveCount(1);
  await press('Tab');
  await expect(button(page, 'Skip to content')).toBeFocused();
  await press('Enter', ...Array<string>(11).fill('Tab'));
  await choose('Enter', 'Edit');
  await expect(field(page, 'Destination')).toBeFocused();

  await press('ControlOrMeta+A');
  await page.keyboard.insertText(`${landing}/second`);
  await press('Tab');
  for (const text of ['A title', 'one,two']) {
    await press('Tab');
    await page.keyboard.type(text);
  }
  await press('Enter', 'Enter');
  await expectToast(page, 'Link saved.');
  expect(await readLink(account, code)).toMatchObject({ title: 'A title', tags: ['one', 'two'] });

  await choose('ArrowUp', 'Delete');
  await expectToast(page, 'Link deleted.');
  await expect(rows(page).locator(':scope:focus-within')).toHaveCount(1);
  await shorthop.visit(`/${code}`).expect(410);
  await press('z');
  await expectToast(page, 'Link restored.');
  await shorthop.visit(`/${code}`).expect('Location', `${landing}/second`);
});

test('a double click on Delete or Restore is one action', async ({ page, account, landing }) => {
  const { code } = await makeLink(account, { long_url: landing });
  await makeLinks(account, 6, (index) => ({ long_url: `${landing}/${index}` }));
  const writes: string[] = [];
  page.on('request', (request) => request.method() !== 'GET' && writes.push(request.method()));
  await page.clock.install();

  await page.goto(`/app/links/${code}`);
  await clickTwice(button(page, 'Delete'), button(page, 'Restore'));
  await clickTwice(button(page, 'Restore'), button(page, 'Delete'));

  // The second click lands on whatever the menu covered.
  await page.getByRole('link', { name: 'All links' }).click();
  await button(rows(page).first(), 'More').click();
  await clickTwice(page.getByRole('menuitem', { name: 'Delete' }), button(page, 'Restore'));
  await expect(dialog(page).or(page.getByRole('menu'))).toHaveCount(0);
  expect(await listLinks(account, 'status=deleted')).toHaveLength(1);
  expect(writes).toEqual(['DELETE', 'POST', 'DELETE']);
});

test('a delete whose answer is lost works when it is tried again', async ({
  page,
  account,
  landing,
  watch,
}) => {
  watch.expectError(/ERR_FAILED/);
  await makeLink(account, { long_url: landing });
  await page.goto('/app/links');
  await loseAnswers(page, 'DELETE', '**/api/v1/links/*');
  await chooseInRow(rows(page), 'Delete');
  await expectToast(page, 'could not be reached');

  await page.unrouteAll();
  await button(page, 'More').press('ArrowUp');
  await page.getByRole('menuitem', { name: 'Delete' }).press('Enter');
  await expect(rows(page)).toHaveText([/Deleted.*Restore/]);
});

test('the history names who made each change, and steps back past a split', async ({
  page,
  account,
  shorthop,
  landing,
}) => {
  await makeLink(account, { long_url: `${landing}/first`, alias: 'crème-🍋' });
  const path = encodeURI('/crème-🍋');
  await account.patch(`/links${path}`, { long_url: `${landing}/second` }).expect(200);
  const split = ['a', 'b'].map((name) => ({ long_url: `${landing}/${name}`, weight: 1 }));
  await account.patch(`/links${path}`, { split }).expect(200);
  await page.goto('/app/links');
  await expect(rows(page)).toContainText(/\/a, .*\/b/);
  await expect(rows(page)).not.toContainText('/second');
  await page.getByRole('link', { name: 'crème-🍋' }).click();
  await expect(heading(page, 'History')).toBeVisible();
  await expect(page.locator('.link-summary')).not.toContainText('/second');

  const entries = region(page, 'History').getByRole('listitem');
  await page.getByRole('button', { name: /^End the split and go back to .*\/first$/ }).press('Enter');
  await expect(entries).toHaveText(
    ['Edited', 'Edited', 'Edited', 'Created'].map((action) => new RegExp(`^${action} by ${account.email}`)),
  );
  await expect(entries.nth(2)).toBeFocused();
  await shorthop.visit(path).expect('Location', `${landing}/first`);
  await audit(page, 'link');
});

test('markup in a title or tag shows as text', async ({ page, account, shorthop, landing }) => {
  const markup = '<img src=x onerror=alert(1)>';
  const { code } = await makeLink(account, { long_url: landing, title: markup, tags: [markup] });
  await shorthop.visit(`/${code}`).expect(302);

  for (const path of ['/app/overview', '/app/tags', '/app/links', `/app/links/${code}`]) {
    await page.goto(path);
    await expect(page.getByText(markup).first()).toBeVisible();
    await expect(page.locator('img[src="x"]')).toHaveCount(0);
  }
  await expect(page).toHaveTitle(`${markup} · Shorthop`);
});

test('a list that did not load says so and can be tried again', async ({ page, account, landing, watch }) => {
  watch.expectError(/ERR_FAILED/);
  await makeLink(account, { long_url: landing });
  await page.route('**/api/v1/links?*', (route) => route.abort());
  await page.goto('/app/links');
  await expect(page.getByRole('alert')).toContainText('could not be reached');

  await page.unrouteAll();
  await button(page, 'Try again').click();
  await expect(rows(page)).toHaveCount(1);
});
