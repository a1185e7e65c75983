import { normalisePath } from './adblock-pattern';
import { domainEntryOf, patternEntryOf, type Entry } from './entries';
import type { Effect, Rule } from './rule';

const OPTIONS = /\$(~?[a-z\d_-]+(?:[=,][^$]*)?)$/i;
const HOST_AND_PATTERN =
  /^(?:\|\||\|https?:\/\/)?(?:\*?\.)?(\[[\da-f:.]+\]|[^\s/^*|?:]+)(?::\d+)?([/^|?].*)?$/i;

/** A visit to a destination is a top-level navigation, which adblock syntax calls a document. */
const PAGE_TYPES = new Set(['all', 'doc', 'document']);
const OTHER_TYPES =
  /^(?:script|image|stylesheet|css|object|xmlhttprequest|xhr|subdocument|frame|ping|websocket|media|font|popup|other)$/;
const EFFECTS = /^(?:important|badfilter)$/;
const NO_DIFFERENCE = /^(?:match-case|reason=.*|first-party|1p|~third-party|~3p|network)$/;

/** Undefined unless the option only leaves hosts out: `denyallow=a|b`, or `domain=~a|~b`. */
function hostsExcludedBy(option: string): string[] | undefined {
  const [name = '', value = ''] = option.split('=');
  const hosts = value.split('|');
  if (name === 'denyallow') return hosts;
  const isExclusion = /^(?:domain|from|to)$/.test(name) && hosts.every((host) => host.startsWith('~'));
  return isExclusion ? hosts.map((host) => host.slice(1)) : undefined;
}

/** False also for an option that is not known: `removeparam` and `csp`, for example, block nothing. */
function appliesToPages(options: string[]): boolean {
  const namesPages = options.some((option) => PAGE_TYPES.has(option));
  return options.every(
    (option) =>
      PAGE_TYPES.has(option) ||
      (namesPages && OTHER_TYPES.test(option.replace(/^~/, ''))) ||
      EFFECTS.test(option) ||
      NO_DIFFERENCE.test(option) ||
      hostsExcludedBy(option) !== undefined,
  );
}

function effectOf(isException: boolean, options: string[]): Effect | null {
  if (options.includes('badfilter')) return isException ? null : 'disable';
  if (isException) return 'allow';
  return options.includes('important') ? 'important' : 'block';
}

function entryOf(address: string): Entry | null {
  const [, name, rest = ''] = HOST_AND_PATTERN.exec(address) ?? [];
  // With nothing after it, `||ads.` or `||ads` is the start of any number of hosts.
  if (name === undefined || (rest === '' && !/\.[^.]+$/.test(name))) return null;
  const domain = domainEntryOf(name);
  const pattern = rest.replace(/^\?/, '/?').replace(/\^\|$/, '^').replace(/\*+$/, '');
  if (domain === null || /^[/^|]?$/.test(pattern)) return domain;
  // Some lists are made from feeds in HTML, and keep its escape for `&`.
  return patternEntryOf(domain, normalisePath(pattern.replaceAll('&amp;', '&')));
}

/** A network rule that is anchored to a host. Null for any other, and for one that is not about pages. */
export function parseAdblockRule(line: string): Rule | null {
  const isException = line.startsWith('@@');
  const text = line.slice(isException ? 2 : 0).replace(/\s+[#!].*/, '');
  const options = OPTIONS.exec(text)?.[1]?.toLowerCase().split(',') ?? [];
  const entry = entryOf(text.replace(OPTIONS, ''));
  const effect = effectOf(isException, options);
  if (entry === null || effect === null || !appliesToPages(options)) return null;

  const excludedHosts = options
    .flatMap((option) => hostsExcludedBy(option) ?? [])
    .flatMap((host) => domainEntryOf(host) ?? []);
  return excludedHosts.length > 0 ? { entry, effect, excludedHosts } : { entry, effect };
}
