import type { ChangedFields, Rule } from '@shorthop/contracts';
import { formatTime } from '../ui/format';

export interface Difference {
  label: string;
  from?: string;
  to: string;
}

export function describeConditions({ when }: Rule): string {
  return Object.entries(when)
    .map(([condition, names]) => `${condition} ${names.join(' or ')}`)
    .join(', ');
}

function wordsFor(fields: ChangedFields): Record<string, string | undefined> {
  const { long_url, title, tags, expires_at, has_password, forward_query, rules, split } = fields;
  const listed = (items?: string[]): string | undefined => items && (items.join('; ') || 'none');
  const switched = (isOn?: boolean): string | undefined =>
    isOn === undefined ? undefined : isOn ? 'on' : 'off';
  return {
    Destination: long_url ?? undefined,
    Title: title === null ? 'none' : title,
    Tags: listed(tags),
    Expiry: expires_at === null ? 'never' : expires_at && formatTime(expires_at),
    Password: switched(has_password),
    'Query forwarding': switched(forward_query),
    Rules: listed(rules?.map((rule) => `${describeConditions(rule)} → ${rule.long_url}`)),
    Split: listed(split?.map((target) => `${target.long_url} (weight ${target.weight})`)),
  };
}

/** With nothing before, as for a new link, only what is set is listed. */
export function differencesBetween(before: ChangedFields | null, after: ChangedFields | null): Difference[] {
  const old = wordsFor(before ?? {});
  return Object.entries(wordsFor(after ?? {})).flatMap(([label, to]) => {
    const from = old[label];
    const isUnset = from === undefined && (to === 'none' || to === 'off');
    return to === undefined || to === from || isUnset ? [] : [{ label, from, to }];
  });
}
