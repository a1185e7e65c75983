import { expect, type Locator, type Page } from '@playwright/test';
import type { LinkView, NewLink } from '@shorthop/contracts';
import type { ApiClient } from '@shorthop/testing';
import { button, expectToast } from './steps';

export const rows = (page: Page): Locator =>
  page.getByRole('list', { name: 'Links', exact: true }).getByRole('listitem');
export const dialog = (page: Page, name?: string): Locator => page.getByRole('dialog', { name });

export async function makeLinks(
  client: ApiClient,
  count: number,
  linkAt: (index: number) => NewLink,
): Promise<void> {
  await client
    .post('/links/bulk', { links: Array.from({ length: count }, (_, index) => linkAt(index)) })
    .expect(200);
}

export async function listLinks(client: ApiClient, query = ''): Promise<LinkView[]> {
  return ((await client.get(`/links?limit=500&${query}`).expect(200)).body as { links: LinkView[] }).links;
}

export async function chooseInRow(row: Locator, item: string): Promise<void> {
  await button(row, 'More').click();
  await row.page().getByRole('menuitem', { name: item }).click();
}

export async function chooseFilter(page: Page, filter: string, choice: string): Promise<void> {
  await page.getByRole('search').getByRole('button', { name: filter }).click();
  await page.getByRole('menuitemradio', { name: choice, exact: true }).click();
}

export async function save(page: Page, label = 'Save'): Promise<void> {
  await button(dialog(page), label).click();
  await expect(dialog(page)).toHaveCount(0);
  await expectToast(page, 'Link saved.');
}

/**
 * Two clicks at one spot, 200 ms apart, with the first one's call answered in between. The page's timers stand
 * still meanwhile, so the gap is the same on a slow machine. Needs `page.clock.install()`.
 */
export async function clickTwice(control: Locator, afterFirst: Locator): Promise<void> {
  const page = control.page();
  await control.hover();
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 3_000);
  await page.mouse.down();
  await page.mouse.up();
  await expect(async () => {
    await page.clock.runFor(1);
    expect(await afterFirst.count()).toBeGreaterThan(0);
  }).toPass({ intervals: [100], timeout: 25_000 });
  await page.clock.runFor(200);
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await page.clock.resume();
}

/** The server carries out such calls, but their answers never arrive, until `page.unrouteAll()`. */
export async function loseAnswers(page: Page, method: string, url: string): Promise<void> {
  await page.route(url, async (route) => {
    if (route.request().method() !== method) return route.fallback();
    await route.fetch();
    return route.abort();
  });
}
