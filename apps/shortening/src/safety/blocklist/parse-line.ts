import { parseAdblockRule } from './parse-adblock';
import { DNSMASQ_LINE, parseDnsmasqLine } from './parse-dnsmasq';
import { parsePlainLine } from './parse-plain';
import type { Rule } from './rule';

const HOST = String.raw`(?:[a-z\d_-]+\.)+(?!localdomain$)[a-z][a-z\d-]*`;
/** Nearly every line of a big list has one of these forms, in which the entry needs no URL parser. */
const COMMON_FORMS = [
  String.raw`(?:(?:0\.0\.0\.0|127\.0\.0\.1)[ \t]+|\*\.)?(${HOST})`,
  String.raw`\|\|(${HOST})\^(?:\$(?:all|doc|document))?`,
  String.raw`(?:address|local|server)=/(${HOST})/`,
  String.raw`address=/(${HOST})/(?:0\.0\.0\.0|#)`,
  String.raw`https?://(${HOST}(?:/(?!\.)[\w.~=&+-]*)+(?:\?[\w.~=&+/-]+)?)`,
].map((form) => new RegExp(`^${form}$`));

/** Adblock rules that hide part of a page or run a script in it. They name a site, and must not block it. */
const COSMETIC_RULE = /^[^\s#/]+(?:#@?[?$%]{0,2}#|\$@?\$)/;
const COMMENT = /^(?:$|[#!;]|\/\/|\[adblock)/i;
const ADBLOCK_RULE = /^(?:@@|\|)|^[^\s/]+\^(?:\$|$)/;

/** The rules in a line of a plain, hosts, adblock or dnsmasq list. Null if the line cannot be used. */
export function parseLine(line: string): Rule[] | null {
  for (const form of COMMON_FORMS) {
    const entry = form.exec(line)?.[1];
    if (entry !== undefined) return [{ entry, effect: 'block' }];
  }

  // A spreadsheet leaves quotes around a cell, and separators after it.
  const text = line
    .replaceAll('"', '')
    .replace(/[\s,;]+$/, '')
    .trim();
  if (COMMENT.test(text)) return [];
  if (COSMETIC_RULE.test(text)) return null;
  if (DNSMASQ_LINE.test(text)) return parseDnsmasqLine(text);
  if (ADBLOCK_RULE.test(text)) {
    const rule = parseAdblockRule(text);
    return rule && [rule];
  }
  return parsePlainLine(text)?.map((entry) => ({ entry, effect: 'block' })) ?? null;
}
