import { userAgents } from '@shorthop/testing';
import { audit } from './support/audit';
import { expect, test } from './support/fixtures';
import { button, downloadFrom, fill, makeLink, region, valueOf } from './support/steps';

test("a link's page counts clicks as they arrive, in the browser's time zone", async ({
  page,
  account,
  shorthop,
  landing,
}) => {
  const { code } = await makeLink(account, { long_url: landing, title: 'Spring fair' });
  const asked = page.waitForRequest('**/stats?*');
  await page.goto(`/app/links/${code}`);
  await expect(page.getByText('No clicks in this range')).toBeVisible();
  expect(new URL((await asked).url()).searchParams.get('tz')).toMatch(/^Asia\/Kath?mandu$/);

  const visit = (userAgent: string) => shorthop.visit(`/${code}`).set('User-Agent', userAgent);
  await visit(userAgents.iphone).set('X-Country', 'DE').set('Referer', 'https://news.example/story');
  await visit(userAgents.android).set('X-Country', 'DE');
  await visit(userAgents.desktop).set('X-Country', 'NP');
  await visit(userAgents.whatsApp);
  await expect(valueOf(page, 'Clicks')).toHaveText('3');
  await expect(valueOf(page, 'Visitors')).toHaveText('3');
  await expect(valueOf(page, 'Bots, counted apart')).toHaveText('1');
  await expect(region(page, 'Countries').getByRole('listitem')).toHaveText(['Germany 2 67%', 'Nepal 1 33%']);
  await expect(region(page, 'Countries').getByRole('link', { name: 'DB-IP' })).toBeVisible();
  await expect(region(page, 'Referrers')).toContainText('news.example 1');
  await expect(region(page, 'Devices')).toContainText('Phone 2');
  await expect(region(page, 'Browsers')).toContainText('Safari 1');
  await expect(region(page, 'Systems')).toContainText('Windows 1');
  await audit(page, 'link');

  const csv = await downloadFrom(page, button(page, 'Download CSV'));
  expect(csv.toString()).toContain('news.example');

  await button(page, 'Custom').click();
  await fill(page, { Through: '2020-02-02', From: '2020-02-01' });
  await expect(valueOf(page, 'Clicks')).toHaveText('0');
  const chart = page.getByRole('slider', { name: 'Clicks by hour' });
  await chart.press('Home');
  await chart.press('ArrowRight');
  await expect(chart).toHaveAttribute('aria-valuetext', '1 Feb 2020, 01:00: 0 clicks');
  await audit(page, 'link-custom-range');

  await button(page, '7 days').click();
  await expect(page.getByRole('slider', { name: 'Clicks by day' })).toHaveAttribute('aria-valuemax', '6');
  await expect(valueOf(page, 'Clicks')).toHaveText('3');
});

test('the overview adds up all links and leads to the top ones', async ({
  page,
  account,
  shorthop,
  landing,
}) => {
  const quiet = await makeLink(account, { long_url: landing, title: 'Quiet' });
  const busy = await makeLink(account, { long_url: landing, title: 'Busy' });
  await page.goto('/app/overview');
  await expect(valueOf(page, 'Clicks')).toHaveText('0');

  for (const { code } of [quiet, busy, busy, busy]) await shorthop.visit(`/${code}`).expect(302);
  const rows = region(page, 'Links').getByRole('row');
  await expect(rows.nth(1).getByRole('cell')).toHaveText([/127/, '3', '1', '75%']);
  await expect(rows.getByRole('link')).toHaveText(['Busy', 'Quiet']);
  await page.getByRole('link', { name: 'Busy' }).click();
  await expect(valueOf(page, 'All clicks')).toHaveText('3');
});

test('a range shows a loading mark until its own figures come', async ({
  page,
  account,
  shorthop,
  landing,
}) => {
  const { code } = await makeLink(account, { long_url: landing });
  await shorthop.visit(`/${code}`).expect(302);
  await page.goto('/app/overview');
  await button(page, 'Year').click();
  await expect(valueOf(page, 'Clicks')).toHaveText('1');

  await page.route(
    '**/stats?*interval=hour*',
    async (route) => {
      await expect(page.getByRole('status', { name: 'Loading' })).toBeVisible();
      await expect(page.getByRole('slider').or(region(page, 'Links'))).toHaveCount(0);
      await route.continue();
    },
    { times: 1 },
  );
  await button(page, 'Today').click();
  await expect(page.getByRole('slider', { name: 'Clicks by hour' })).toBeVisible();

  await button(page, 'Custom').click();
  await fill(page, { From: '2001-01-01' });
  await expect(page.getByText('This range is too long')).toBeVisible();
  await expect(valueOf(page, 'Clicks')).toHaveCount(0);
});

test.describe('on a phone', () => {
  test.use({ hasTouch: true, viewport: { width: 360, height: 720 } });

  test('a tapped bar keeps its figure', async ({ page, account, landing }) => {
    const { code } = await makeLink(account, { long_url: landing });
    await page.goto(`/app/links/${code}`);
    const chart = page.getByRole('slider');
    await chart.tap({ position: { x: 2, y: 40 } });
    await expect(chart).toBeFocused();
    await expect(chart).toHaveAttribute('aria-valuenow', '0');
    await expect(page.getByText(/^\d+ \w+ \d{4}: 0 clicks$/)).toBeVisible();
  });
});
