import { startWebRiskStandIn } from '@shorthop/testing';
import { audit } from './support/audit';
import { expect, signIn, test } from './support/fixtures';
import { field, region } from './support/steps';

test("Web Risk's warning comes with its links, and a preview counts the billable calls", async ({
  page,
  startOwn,
  watch,
}) => {
  watch.expectError(/status of 422/);
  const webRisk = await startWebRiskStandIn('key');
  try {
    webRisk.listed.set('https://phish.example/', 'SOCIAL_ENGINEERING');
    const own = await startOwn({ settings: { WEB_RISK_KEY: 'key', WEB_RISK_URL: webRisk.url } });
    await page.goto(own.url);
    await field(page, 'Long link').fill('https://phish.example/');
    await page.keyboard.press('Enter');
    const warning = page.getByRole('alert');
    await expect(warning.getByRole('link')).toHaveText(['About phishing', 'Advisory provided by Google']);
    await expect(warning).toContainText('can list a safe one by mistake');
    await audit(page, 'web-risk');

    await signIn(page, own, await own.account());
    await page.goto(`${own.url}/app/import`);
    const buffer = Buffer.from('https://a.example/\nhttps://b.example/\n');
    await page.locator('input[type=file]').setInputFiles({ name: 'links.csv', mimeType: 'text/csv', buffer });
    await expect(region(page, 'Preview')).toContainText('up to 4 billable calls');
  } finally {
    webRisk.stop();
  }
});
