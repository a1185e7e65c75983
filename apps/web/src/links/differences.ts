import type { ChangedFields } from '@shorthop/client';
import { formatTime } from '../ui/format';
import { describeConditions, mainDestinations } from './destinations';

export interface Difference {
  label: string;
  from?: string;
  to: string;
}

function destinationWords({ long_url = null, split = [] }: ChangedFields): string | undefined {
  const all = mainDestinations({ long_url, split });
  return all.length > 1 ? all.map(({ url, percent }) => `${url} (${percent}%)`).join('; ') : all[0]?.url;
}

/** Each field that is given, in words, under its label. */
export function wordsFor(fields: ChangedFields): Record<string, string | undefined> {
  const { title, tags, expires_at, has_password, forward_query, rules } = fields;
  const listed = (items?: string[]): string | undefined => items && (items.join('; ') || 'none');
  const switched = (isOn?: boolean): string | undefined =>
    isOn === undefined ? undefined : isOn ? 'on' : 'off';
  return {
    Destination: destinationWords(fields),
    Title: title === null ? 'none' : title,
    Tags: listed(tags),
    Expiry: expires_at === null ? 'never' : expires_at && formatTime(expires_at),
    Password: switched(has_password),
    'Query forwarding': switched(forward_query),
    Rules: listed(rules?.map((rule) => `${describeConditions(rule)} → ${rule.long_url}`)),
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
