import type { Locator, Page } from '@playwright/test';
import { userAgents, type Shorthop } from '@shorthop/testing';
import { audit } from './support/audit';
import { expect, SECOND_DOMAIN, test } from './support/fixtures';
import { button, downloadFrom, field, makeLink, region, valueOf } from './support/steps';

type Visit = [path: string, agent: keyof typeof userAgents, country: string, referrer?: string];

async function visitAll(shorthop: Shorthop, visits: Visit[]): Promise<void> {
  for (const [path, agent, country, referrer = ''] of visits) {
    const headers = { 'User-Agent': userAgents[agent], 'X-Country': country, Referer: referrer };
    await shorthop.visit(`/${path}`).set(headers).expect(302);
  }
}

const rowsOf = (page: Page, title: string): Locator => region(page, title).getByRole('listitem');
const rowIn = (page: Page, title: string, name: string): Locator =>
  region(page, title).getByRole('button', { name });
const chips = (page: Page): Locator => page.getByRole('group', { name: 'Filters' }).getByRole('button');

test('rows, the map, tags and domains filter the overview, and the address keeps the view', async ({
  page,
  account,
  shorthop,
  landing,
}) => {
  const poster = await makeLink(account, { long_url: landing, title: 'Poster', tags: ['spring'] });
  const jobs = await makeLink(account, { long_url: landing, title: 'Jobs' });
  await visitAll(shorthop, [
    [`${poster.code}?qr=1`, 'iphone', 'DE'],
    [poster.code, 'iphone', 'DE', 'https://l.facebook.com/'],
    [poster.code, 'android', 'BR', 'https://m.facebook.com/'],
    [jobs.code, 'desktop', 'DE', 'https://lm.facebook.com/'],
    [jobs.code, 'android', 'DE', 'android-app://com.google.android.gm/'],
  ]);
  await page.goto('/app/overview');
  await expect(rowsOf(page, 'Referrers').first()).toHaveText('Facebook 3 60%');
  await expect(region(page, 'Referrers')).toContainText('Gmail 1');
  await expect(valueOf(page, 'Visitors')).toHaveText('4');
  await expect(valueOf(page, 'QR scans')).toHaveText('1');
  await expect(rowIn(page, 'Countries', 'Germany').locator('img')).toHaveJSProperty('complete', true);
  await expect(page.locator('[data-country=DE]')).toHaveClass('shade-5');
  await audit(page, 'overview');

  const facebook = rowIn(page, 'Referrers', 'Facebook');
  await facebook.press('Enter');
  await expect(valueOf(page, 'Clicks')).toHaveText('3');
  await expect(facebook).toBeFocused();
  await expect(facebook).toHaveAttribute('aria-pressed', 'true');
  await rowIn(page, 'Devices', 'Phone').dblclick();
  await expect(valueOf(page, 'Clicks')).toHaveText('2');
  await page.locator('[data-country=BR]').click();
  await expect(page).toHaveURL(/referrer=Facebook&device=phone&country=BR/);

  await page.reload();
  await expect(chips(page)).toHaveText(['Country Brazil', 'Referrer Facebook', 'Device Phone', 'Clear all']);
  await expect(rowsOf(page, 'Recent clicks')).toHaveText([/Brazil\s+Facebook\s+Chrome on Android/]);
  await audit(page, 'overview-filtered');
  await page.goBack();
  await expect(valueOf(page, 'Clicks')).toHaveText('2');

  await button(page, 'Remove the filter Referrer: Facebook').click();
  await expect(valueOf(page, 'Clicks')).toHaveText('4');
  await field(page, 'Filter by tag').fill('spr');
  await page.getByRole('option', { name: 'spring' }).click();
  await expect(region(page, 'Links').getByRole('link')).toHaveText(['Poster']);
  await button(page, 'Domain').click();
  await page.getByRole('menuitemradio', { name: SECOND_DOMAIN }).click();
  await expect(valueOf(page, 'Clicks')).toHaveText('0');
  await button(page, 'Clear all').click();
  await expect(valueOf(page, 'Clicks')).toHaveText('5');

  await rowIn(page, 'Sources', 'QR code').click();
  await expect(valueOf(page, 'Clicks')).toHaveText('1');
  await page.getByRole('link', { name: 'Poster' }).click();
  await expect(valueOf(page, 'All clicks')).toHaveText('3');
  await expect(chips(page)).toHaveText(['Source QR code']);
});

test('recent clicks arrive by themselves, pause for older ones, and download whole', async ({
  page,
  account,
  shorthop,
  landing,
}) => {
  const { code } = await makeLink(account, { long_url: landing });
  await visitAll(shorthop, [...Array<Visit>(11).fill([code, 'desktop', 'NP']), [code, 'whatsApp', 'US']]);
  await page.goto(`/app/links/${code}`);
  await expect(valueOf(page, 'Clicks')).toHaveText('11');
  const recent = region(page, 'Recent clicks');
  const rows = recent.getByRole('listitem');
  await visitAll(shorthop, [[`${code}?qr=1`, 'iphone', 'JP']]);
  await expect(rows.first()).toHaveText(/Japan\s+QR code\s+Safari on iOS/);
  await expect(rows).toHaveCount(10);

  await button(recent, 'Show more').click();
  await expect(rows).toHaveCount(12);
  await button(recent, 'Resume').click();
  await expect(rows).toHaveCount(10);
  await field(page, 'Include bots').check();
  await expect(rows.nth(1)).toContainText('Bot');
  const csv = await downloadFrom(page, button(page, 'Download recent clicks as CSV'));
  expect(csv.toString().trim().split('\n')).toHaveLength(1 + 13);
});

test("a management link's page filters without losing its token, and has no single clicks", async ({
  page,
  shorthop,
  landing,
}) => {
  const { code, manage_token } = await makeLink(shorthop.anonymous, { long_url: `${landing}/anonymous` });
  await visitAll(shorthop, [
    [code, 'iphone', 'DE'],
    [code, 'desktop', 'FR'],
  ]);
  await page.goto(`/app/manage/${code}#token=${String(manage_token)}`);
  await button(page, 'Continue').click();
  await expect(valueOf(page, 'Clicks')).toHaveText('2');
  await rowIn(page, 'Countries', 'France').click();
  await expect(valueOf(page, 'Clicks')).toHaveText('1');
  await expect(page).toHaveURL(/\?country=FR#token=/);
  await expect(region(page, 'Recent clicks')).toHaveCount(0);
});

test('an imported total is explained, and counts when links are sorted by clicks', async ({
  page,
  account,
  shorthop,
  landing,
}) => {
  const code = `old-${account.id.slice(0, 8)}`;
  await account
    .post('/imports')
    .type('text/csv')
    .send(`code,long_url,title,clicks\n${code},${landing}/old,Old,120\n`)
    .expect(200);
  const newer = await makeLink(account, { long_url: landing, title: 'Newer' });
  await visitAll(shorthop, [[newer.code, 'desktop', 'DE']]);
  await page.goto('/app/links');
  const rows = page.getByRole('list', { name: 'Links' }).getByRole('listitem');
  await expect(rows).toHaveText([/Newer/, /Old/]);
  await button(page, 'Sort').click();
  await page.getByRole('menuitemradio', { name: 'Most clicks' }).click();
  await expect(rows).toHaveText([/Old/, /Newer/]);
  await expect(page).toHaveURL(/sort=clicks/);

  await page.goto(`/app/links/${code}`);
  await expect(valueOf(page, 'All clicks')).toHaveText('120');
  await expect(valueOf(page, 'Clicks')).toHaveText('0');
  await expect(page.getByText('imported with 120 clicks')).toBeVisible();
});
