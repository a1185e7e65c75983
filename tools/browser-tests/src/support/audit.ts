import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';

const DESKTOP = { width: 1280, height: 720 };
const PHONE = { width: 360, height: 720 };

async function show(page: Page, colorScheme: 'light' | 'dark', size: typeof PHONE): Promise<void> {
  await page.emulateMedia({ colorScheme });
  await page.setViewportSize(size);
}

async function saveScreenshots(page: Page, folder: string, name: string): Promise<void> {
  for (const theme of ['dark', 'light'] as const) {
    for (const size of [PHONE, DESKTOP]) {
      await show(page, theme, size);
      const path = join(folder, `${name}-${theme}-${size.width}.png`);
      await page.screenshot({ path, fullPage: true, caret: 'initial' });
    }
  }
}

/** Checks the page as it stands: dark on a phone, then light on a desktop. */
export async function audit(page: Page, name: string): Promise<void> {
  await expect(page.locator('h1')).toBeVisible();
  await expect(page.getByRole('status', { name: 'Loading' })).toHaveCount(0);
  await expect(page.locator('head:has(script) style, script:not([src])')).toHaveCount(0);

  for (const [theme, size] of [
    ['dark', PHONE],
    ['light', DESKTOP],
  ] as const) {
    await show(page, theme, size);
    const { violations } = await new AxeBuilder({ page })
      .options({ resultTypes: ['violations'], preload: false })
      .setLegacyMode()
      .analyze();
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => ({ id, html, failureSummary })));
    expect.soft(serious, `${name}, ${theme}`).toEqual([]);
    const width = await page.evaluate(() => document.documentElement.scrollWidth);
    expect.soft(width, `the width of ${name}`).toBeLessThanOrEqual(size.width);
  }
  if (process.env.SCREENSHOTS) await saveScreenshots(page, process.env.SCREENSHOTS, name);
}
