import { log } from '@shorthop/platform';

/**
 * Node prints warnings as plain text, which would break a log of JSON lines. A deprecation is nothing that an operator
 * can act on, and Node 24 reports two in the proxy library, whose next major version does not run on Node 20.
 */
export function sendWarningsToLog(): void {
  process.removeAllListeners('warning').on('warning', (warning) => {
    log[warning.name === 'DeprecationWarning' ? 'debug' : 'warn']({ err: warning }, 'a warning from Node.js');
  });
}
