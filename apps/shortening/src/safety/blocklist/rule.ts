import type { Entry } from './entries';

/** `important` blocks in spite of any `allow`, and `disable` cancels a blocking rule with the same entry. */
export type Effect = 'block' | 'important' | 'allow' | 'disable';

/** What one line of a list says of one entry. */
export interface Rule {
  entry: Entry;
  effect: Effect;
  /** Hosts, each with its subdomains, that this rule alone leaves out. */
  excludedHosts?: string[];
}
