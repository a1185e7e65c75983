import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

async function askUnseen(): Promise<string> {
  // With no output, a terminal interface echoes nothing.
  const lines = createInterface({ input: process.stdin, terminal: true });
  process.stderr.write('Password: ');
  try {
    for await (const line of lines) return line;
    return '';
  } finally {
    lines.close();
    process.stderr.write('\n');
  }
}

/** Standard input, less the line ending that `echo` or an editor adds. */
export async function readPassword(): Promise<string> {
  return process.stdin.isTTY ? askUnseen() : (await text(process.stdin)).replace(/[\r\n]+$/, '');
}
