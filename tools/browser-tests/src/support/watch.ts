import type { BrowserContext } from '@playwright/test';

export interface Watch {
  /** Console errors, which include breaches of the content security policy, and requests to other origins. */
  faults(): string[];
  /** Chromium logs each refused request as an error; this names one that the test brings about on purpose. */
  expectError(pattern: RegExp): void;
}

/** The browser may navigate to `landing`, but our pages may load nothing from it or from anywhere else. */
export function watchBrowser(context: BrowserContext, landing: string): Watch {
  const faults: string[] = [];
  const expected: RegExp[] = [];

  context.on('weberror', (error) => faults.push(`uncaught: ${error.error().message}`));
  context.on('dialog', (dialog) => {
    faults.push(`dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  context.on('console', (message) => {
    if (message.type() === 'error') faults.push(`${message.text()} at ${message.location().url}`);
  });
  context.on('request', (request) => {
    const { origin, hostname } = new URL(request.url());
    if (request.isNavigationRequest()) {
      if (hostname !== '127.0.0.1' && !hostname.endsWith('.test')) faults.push(`went to ${origin}`);
      return;
    }
    const from = new URL(request.frame().url()).origin;
    if (from !== origin && from !== landing) faults.push(`${from} loaded ${request.url()}`);
  });

  return {
    faults: () => faults.filter((fault) => !expected.some((pattern) => pattern.test(fault))),
    expectError: (pattern) => expected.push(pattern),
  };
}
