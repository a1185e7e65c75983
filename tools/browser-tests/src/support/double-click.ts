import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Page } from '@playwright/test';

/**
 * Two clicks on one spot, 200 ms apart, whatever lies there by the second. The page's timers are held meanwhile, so that
 * a slow machine cannot stretch them into two separate clicks.
 */
export async function clickTwice(page: Page, control: Locator): Promise<void> {
  await control.click({ trial: true });
  const box = await control.boundingBox();
  if (!box) throw new Error('The control is not shown.');
  const click = (): Promise<void> => page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);

  const release = await page.evaluateHandle(() => {
    const real = window.setTimeout.bind(window);
    const held: (() => void)[] = [];
    window.setTimeout = ((run: () => void, ms = 0) =>
      ms > 200 && ms < 1000 ? -held.push(run) : real(run, ms)) as typeof setTimeout;
    return () => {
      window.setTimeout = real;
      for (const run of held) run();
    };
  });
  await click();
  await sleep(200);
  await click();
  await release.evaluate((run) => run());
}

/** How many calls with this method the page has made since. */
export function countCalls(page: Page, method: string): () => number {
  let count = 0;
  page.on('request', (request) => (count += Number(request.method() === method)));
  return () => count;
}
