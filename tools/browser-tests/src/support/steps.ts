import { readFile } from 'node:fs/promises';
import { expect, type Locator, type Page } from '@playwright/test';
import type { CreatedLinkView, LinkView, NewLink } from '@shorthop/contracts';
import { eventually, type ApiClient, type Shorthop } from '@shorthop/testing';

type Scope = Page | Locator;

export const button = (scope: Scope, name: string): Locator =>
  scope.getByRole('button', { name, exact: true });
export const field = (scope: Scope, label: string): Locator => scope.getByLabel(label, { exact: true });
export const heading = (scope: Scope, name: string): Locator =>
  scope.getByRole('heading', { name, exact: true });
export const region = (page: Page, name: string): Locator => page.getByRole('region', { name });

/** The value beside a term, such as the number under "Clicks". */
export const valueOf = (scope: Scope, term: string): Locator => scope.locator(`dt:text-is("${term}") + dd`);

export async function fill(scope: Scope, values: Record<string, string>): Promise<void> {
  for (const [label, value] of Object.entries(values)) await field(scope, label).fill(value);
}

export async function unfold(scope: Scope, title: string): Promise<void> {
  await scope.locator('summary', { hasText: title }).click();
}

export async function expectToast(page: Page, text: string): Promise<void> {
  await expect(page.getByRole('status').filter({ hasText: text })).toBeVisible();
}

export async function makeLink(client: ApiClient, link: NewLink): Promise<CreatedLinkView> {
  return (await client.post('/links', link).expect(201)).body as CreatedLinkView;
}

export async function readLink(client: ApiClient, code: string): Promise<LinkView> {
  return (await client.get(`/links/${encodeURIComponent(code)}`).expect(200)).body as LinkView;
}

/** Presses Enter in the home page's box, and gives the short URL that appears. */
export async function shorten(page: Page, longUrl?: string): Promise<string> {
  const results = region(page, 'Short link');
  if (longUrl) await field(page, 'Long link').fill(longUrl);
  const before = await results.count();
  await field(page, 'Long link').press('Enter');
  await expect(results).toHaveCount(before + 1);
  return String(await results.first().getByRole('link').first().getAttribute('href'));
}

export async function downloadFrom(page: Page, control: Locator): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent('download'), control.click()]);
  return readFile(await download.path());
}

/** The link to one of our pages in the newest mail that has one. */
export function mailedLink(shorthop: Shorthop, address: string, path: string): Promise<string> {
  return eventually(async () => {
    const words = (await shorthop.mailsTo(address)).flatMap(({ text = '' }) => text.split(/\s+/));
    const link = words.findLast((word) => word.startsWith(shorthop.url + path));
    if (!link) throw new Error(`No mail to ${address} links to ${path}.`);
    return link;
  }, 90_000);
}

/** Opens a mailed link, and checks that the page shows its button without having used the token. */
export async function openMailedLink(page: Page, link: string, buttonName: string): Promise<Locator> {
  const token = link.slice(link.indexOf('#token=') + '#token='.length);
  const sent: string[] = [];
  page.on('request', (request) => sent.push(JSON.stringify([request.headers(), request.postData()])));
  await page.goto(link, { waitUntil: 'networkidle' });
  await expect(button(page, buttonName)).toBeVisible();
  expect(sent.filter((request) => request.includes(token))).toEqual([]);
  return button(page, buttonName);
}
