import { isatty } from 'node:tty';
import { pino, destination, type DestinationStream, type Logger } from 'pino';
import pretty from 'pino-pretty';
import { currentRequestId } from './request-id';

const STDOUT = 1;

function output(): DestinationStream {
  // A full disk or a closed pipe costs log lines, never the process; the bound drops what cannot be written.
  const stdout = destination({ dest: STDOUT, sync: true, maxLength: 1 << 20 }).on('error', () => undefined);
  return isatty(STDOUT) ? pretty({ destination: stdout, singleLine: true }) : stdout;
}

/** Only these fields, because libraries hang URLs, keys and tokens on their errors. */
function describeError(error: unknown): unknown {
  if (!(error instanceof Error)) return { message: String(error) };
  const cause = error.cause === undefined ? undefined : describeError(error.cause);
  return { type: error.name, message: error.message, stack: error.stack, cause };
}

/** This thread's logger, silent until the command sets its level. Never give it a token, code, address or URL. */
export const log: Logger = pino(
  {
    level: 'silent',
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    serializers: { err: describeError },
    mixin: () => ({ request_id: currentRequestId() }),
  },
  output(),
);
