import { domainEntryOf } from './entries';
import type { Rule } from './rule';

export const DNSMASQ_LINE = /^(address|local|server)\s*=\s*\/(\S+)\/(\S*)(?:\s+#.*)?$/;

/**
 * `address=/a.example/…` answers for a domain itself, and so does `server=` or `local=` with no server: both block.
 * `server=/a.example/#` sends a domain to the usual servers, which is an exception. Null for any other server.
 */
export function parseDnsmasqLine(line: string): Rule[] | null {
  const [, directive, names = '', target] = DNSMASQ_LINE.exec(line) ?? [];
  const effect = directive === 'address' || target === '' ? 'block' : target === '#' ? 'allow' : null;
  const entries = names.split('/').map((name) => domainEntryOf(name.replace(/^\*?\./, '')));
  if (effect === null || !entries.every((entry) => entry !== null)) return null;
  return entries.map((entry) => ({ entry, effect }));
}
