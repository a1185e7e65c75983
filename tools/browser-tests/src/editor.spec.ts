import type { Page } from '@playwright/test';
import { audit } from './support/audit';
import { expect, test } from './support/fixtures';
import { chooseInRow, dialog, listLinks, loseAnswers, rows, save } from './support/link-steps';
import { readQr } from './support/qr';
import { button, field, fill, makeLink, readLink, unfold } from './support/steps';

async function edit(page: Page, code: string) {
  await page.goto(`/app/links/${code}`);
  await button(page, 'Edit').click();
}

test('C opens the form anywhere, and it shows the short link and QR code as they will be', async ({
  page,
  account,
  shorthop,
  landing,
}) => {
  await makeLink(account, { long_url: `${landing}/?utm_source=poster`, tags: ['print'] });
  await page.goto('/app/tags');
  await expect(button(page, 'Rename print')).toBeVisible();
  await page.keyboard.press('c');
  await expect(field(page, 'Destination')).toBeFocused();
  await fill(page, { Destination: `${landing}/menu`, 'Custom ending': 'menü' });
  await field(dialog(page), 'Tags').click();
  await page.getByRole('option', { name: 'print' }).click();
  await unfold(page, 'UTM builder');
  await field(page, 'Source').click();
  await page.getByRole('option', { name: 'poster' }).click();

  const preview = page.getByRole('complementary', { name: 'Preview' });
  await expect(preview).toContainText(`/menü${landing}/menu?utm_source=poster`);
  expect(readQr(await preview.getByRole('img').screenshot()).text).toBe(`${shorthop.url}/men%C3%BC?qr=1`);
  await audit(page, 'new-link');
  await page.keyboard.press('Escape');
  await button(page, 'Keep editing').click();

  await button(page, 'Create link').click();
  await expect(button(page, 'Copy')).toBeFocused();
  expect(await readLink(account, 'menü')).toMatchObject({
    long_url: `${landing}/menu?utm_source=poster`,
    tags: ['print'],
  });
  await button(page, 'Make another').press('Enter');
  await expect(field(page, 'Destination')).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('link', { name: 'print 2 links' })).toBeVisible();
});

test('/app/new fills in the form, also by way of signing in', async ({ page, shorthop, landing }) => {
  const account = await shorthop.account();
  const url = `${landing}/a?b=1&c=%2F#d`;
  await page.goto(`/app/new?${new URLSearchParams({ url, title: 'A\npage' })}`);
  await fill(page, { Email: account.email, Password: account.password });
  await button(page, 'Sign in').click();
  await expect(field(page, 'Destination')).toHaveValue(url);
  await button(page, 'Create link').click();
  await expect(dialog(page, 'Your link is ready')).toBeVisible();
  expect(await listLinks(account)).toMatchObject([{ long_url: url, title: 'A page' }]);
});

test('a duplicate is a new link, even of a plain one', async ({ page, account, landing }) => {
  await makeLink(account, { long_url: `${landing}/plain` });
  await page.goto('/app/links');
  await chooseInRow(rows(page), 'Duplicate');
  await button(page, 'Create link').click();
  await button(dialog(page, 'Your link is ready'), 'Close').click();
  await expect(rows(page)).toHaveText([/plain/, /plain/]);
});

test('many pasted addresses become links, and a bad one stays to be corrected', async ({
  page,
  account,
  context,
  landing,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto('/app/links');
  await button(page, 'New link').click();
  await page.evaluate(
    (text) => navigator.clipboard.writeText(text),
    `${landing}/1\tOne\r\nftp://example.com/2\r\n\r\n${landing}/3\r\n`,
  );
  await field(page, 'Destination').press('ControlOrMeta+V');
  await field(dialog(page, 'New links'), 'Tags').fill('batch');
  await button(page, 'Create 3 links').click();
  await expect(page.getByRole('alert')).toContainText('1 line could not be shortened');
  await expect(field(page, 'Destinations')).toHaveValue('ftp://example.com/2');
  await audit(page, 'many-links');

  await field(page, 'Destinations').fill(`${landing}/2`);
  await button(page, 'Create 1 link').click();
  await expect(button(page, 'Done')).toBeVisible();
  await button(page, 'Copy all').press('Enter');
  const links = await listLinks(account, 'tag=batch');
  expect(links.map(({ title }) => title).sort()).toEqual(['One', null, null]);
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied.split('\n').sort()).toEqual(links.map(({ short_url }) => short_url).sort());
});

test('a create whose answer is lost works when it is tried again', async ({
  page,
  account,
  landing,
  watch,
}) => {
  watch.expectError(/ERR_FAILED/);
  await page.goto(`/app/new?url=${landing}`);
  await field(page, 'Custom ending').fill('lost-answer');
  await loseAnswers(page, 'POST', '**/api/v1/links?*');
  await button(page, 'Create link').click();
  await expect(page.getByRole('alert')).toContainText('could not be reached');

  await page.unrouteAll();
  await button(page, 'Create link').click();
  await expect(dialog(page, 'Your link is ready')).toContainText('/lost-answer');
  expect(await listLinks(account)).toHaveLength(1);
});

test('edits from two tabs are both kept, or chosen between', async ({ page, account, landing, watch }) => {
  watch.expectError(/status of 412/);
  const { code } = await makeLink(account, { long_url: `${landing}/first` });
  await edit(page, code);
  await unfold(page, 'UTM builder');
  await fill(dialog(page), { Source: 'mine', Title: 'Mine', Tags: 'mine,' });
  const rules = [{ when: { country: ['DE'] }, long_url: `${landing}/de` }];
  const theirs = {
    long_url: `${landing}/theirs`,
    title: 'Theirs',
    tags: ['theirs'],
    password: 'sesame',
    rules,
  };
  await account.patch(`/links/${code}`, theirs).expect(200);

  await button(page, 'Save').click();
  await expect(page.getByRole('alert')).toContainText(/changed while you were editing.*\/theirs/);
  await audit(page, 'link-conflict');
  await button(page, 'Save').click();
  await expect(page.getByLabel('Keep theirs')).toBeFocused();
  await page.getByLabel('Use mine').check();
  await save(page);
  expect(await readLink(account, code)).toMatchObject({
    long_url: `${landing}/theirs?utm_source=mine`,
    title: 'Mine',
    tags: ['theirs', 'mine'],
    has_password: true,
    rules: [{ long_url: `${landing}/de?utm_source=mine` }],
  });
});

test('the form keeps its text when the link is deleted elsewhere and leaves the list', async ({
  page,
  account,
  landing,
  watch,
}) => {
  watch.expectError(/status of 41[02]/);
  const { code } = await makeLink(account, { long_url: landing, title: 'Menu' });
  await page.goto('/app/links?q=nothing');
  await page.getByRole('link', { name: 'Clear the filters' }).click();
  await chooseInRow(rows(page), 'Edit');
  await field(page, 'Title').fill('Typed with care');
  await account.delete(`/links/${code}`).expect(204);
  await page.goBack();
  await expect(page.getByText('No links match')).toBeVisible();

  await button(page, 'Save').click();
  await expect(page.getByRole('alert')).toContainText('deleted while you were editing');
  await save(page, 'Restore and save');
  expect(await readLink(account, code)).toMatchObject({ status: 'active', title: 'Typed with care' });
});

test('the form keeps its text when the session ends elsewhere', async ({ page, account, landing, watch }) => {
  watch.expectError(/status of 401/);
  const { code } = await makeLink(account, { long_url: landing });
  await edit(page, code);
  await field(page, 'Title').fill('Typed with care');
  await page.context().clearCookies();
  await field(page, 'Title').press('Enter');

  const signIn = dialog(page, 'You are signed out');
  await field(signIn, 'Password').fill(account.password);
  await button(signIn, 'Sign in').click();
  await expect(signIn).toHaveCount(0);
  await save(page);
  expect((await readLink(account, code)).title).toBe('Typed with care');
});
