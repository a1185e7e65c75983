import type { Change } from '@shorthop/client';
import { mainDestinations, type Routing } from './destinations';
import { differencesBetween, type Difference } from './differences';

export type Destinations = Omit<Routing, 'rules'>;

export interface Step {
  change: Change;
  differences: Difference[];
  /** Where visits went before this change, if they go elsewhere now. */
  earlier?: Destinations;
}

function leadAlike(one: Destinations, other: Destinations): boolean {
  return JSON.stringify(mainDestinations(one)) === JSON.stringify(mainDestinations(other));
}

/**
 * A change holds only the fields that it touched, but where visits went depends on `long_url` and `split`
 * together. So this walks back from the link as it is now, through changes that come newest first.
 */
export function stepsOf(changes: Change[], now: Destinations): Step[] {
  let after: Destinations = { long_url: now.long_url, split: now.split };
  return changes.map((change) => {
    const { from, to } = change;
    const before = { long_url: from?.long_url ?? after.long_url, split: from?.split ?? after.split };
    const movedVisits = !leadAlike(before, after);
    const differences = differencesBetween(from && { ...from, ...before }, from ? { ...to, ...after } : to);
    if (from?.long_url && !movedVisits)
      differences.push({ label: 'Unused destination', from: from.long_url, to: after.long_url ?? '' });
    if (from?.has_password && to?.has_password) differences.push({ label: 'Password', to: 'changed' });
    after = before;
    return { change, differences, earlier: movedVisits && !leadAlike(before, now) ? before : undefined };
  });
}
