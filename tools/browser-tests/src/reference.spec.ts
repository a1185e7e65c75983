import { audit } from './support/audit';
import { expect, signIn, test } from './support/fixtures';
import { field, region, unfold } from './support/steps';

test('the API reference shows every call of the OpenAPI document', async ({ page, shorthop }) => {
  const { paths } = (await shorthop.anonymous.get('/openapi.json')).body as { paths: Record<string, object> };
  await page.goto('/');
  await page.getByRole('link', { name: 'API reference' }).click();
  await expect(page.locator('details.call')).toHaveCount(Object.values(paths).flatMap(Object.keys).length);

  await unfold(page, 'Shorten a URL');
  const call = page.locator('#createLink');
  await call.getByText('Fields of split').first().click();
  await expect(call.getByText('weight', { exact: true }).first()).toBeVisible();
  await expect(call).toContainText('alias_taken');
  await audit(page, 'docs');
});

test('it opens at an anchor, describes a bulk body, shows limits and leads to a key', async ({
  page,
  startOwn,
}) => {
  const own = await startOwn({ settings: { RATE_LIMITS: 'on', RATE_LIMIT_ACCOUNT_CREATES: '1234' } });
  await signIn(page, own, await own.account());
  await page.goto(`${own.url}/app/docs#createLinks`);
  const call = page.locator('#createLinks');
  await expect(call.getByText('at most 5 MiB')).toBeInViewport();
  await expect(call).toContainText('list of NewLink · 1 to 500 items');
  await call.getByText('Fields of links').click();
  await expect(call).toContainText('at most 20 items · each at most 64 characters');
  await expect(region(page, 'Limits')).toContainText('1,234 in 1 minute');
  await audit(page, 'docs-bulk');

  await page.getByRole('link', { name: 'API keys in Settings' }).click();
  await expect(field(page, 'Key name')).toBeInViewport();
});
