import type { ClickFilters, FilterName } from '@shorthop/contracts';
import { browserTimeZone } from '../ui/format';
import { FILTER_LABELS } from './names';
import { PRESETS, rangeOf, rangeQuery, type Preset, type Range, type RangeQuery } from './ranges';
import { hostsOf } from './referrers';

const DEFAULT_PRESET = '30d';
const FILTER_NAMES = Object.keys(FILTER_LABELS) as FilterName[];

export interface Filter {
  name: FilterName;
  /** A name from the filter's list, or of a group of referrers. */
  value: string;
}

/** Which clicks a page shows. */
export interface Selection {
  range: Preset | Range;
  filters: Filter[];
}

export type ClickQuery = RangeQuery & ClickFilters & { tz: string };

export const isSameFilter = (one: Filter, other: Filter): boolean =>
  one.name === other.name && one.value === other.value;

export function valuesIn(search: URLSearchParams, name: string): string[] {
  return [...new Set(search.getAll(name))].filter(Boolean);
}

function rangeIn(search: URLSearchParams): Preset | Range {
  const [first, last, preset] = ['from', 'through', 'range'].map((name) => search.get(name) ?? undefined);
  if (first !== undefined || last !== undefined) return { first: first ?? '', last: last ?? '' };
  return preset && Object.hasOwn(PRESETS, preset) ? (preset as Preset) : DEFAULT_PRESET;
}

export function selectionIn(search: URLSearchParams): Selection {
  const filters = FILTER_NAMES.flatMap((name) => valuesIn(search, name).map((value) => ({ name, value })));
  return { range: rangeIn(search), filters };
}

/** A copy of a page's query that holds this selection, and all its other parameters as they were. */
export function withSelection(search: URLSearchParams, { range, filters }: Selection): URLSearchParams {
  const changed = new URLSearchParams(search);
  for (const name of ['range', 'from', 'through', ...FILTER_NAMES]) changed.delete(name);
  if (typeof range !== 'string') {
    changed.set('from', range.first);
    changed.set('through', range.last);
  } else if (range !== DEFAULT_PRESET) changed.set('range', range);
  for (const { name, value } of filters) changed.append(name, value);
  return changed;
}

/** The selection as the API takes it. Call it for each request, so that a page left open follows the date past midnight. */
export function queryOf({ range, filters }: Selection): ClickQuery {
  const query: ClickQuery = { ...rangeQuery(rangeOf(range, new Date())), tz: browserTimeZone };
  for (const { name, value } of filters) {
    (query[name] ??= []).push(...(name === 'referrer' ? hostsOf(value) : [value]));
  }
  return query;
}
