import type { LinkView } from '@shorthop/contracts';
import type { ReactNode } from 'react';
import { Facts } from '../ui/facts';
import { formatNumber, formatTime } from '../ui/format';
import { describeConditions } from './differences';

/** Every place that a link can lead to, as text: a reported link is not one to open by accident. */
export function destinationFacts({ long_url, rules, split }: LinkView): [string, string][] {
  const totalWeight = split.reduce((sum, { weight }) => sum + weight, 0);
  return [
    ['Destination', long_url ?? 'Erased'],
    ...rules.map((rule, index): [string, string] => [
      `Rule ${index + 1}`,
      `${describeConditions(rule)} → ${rule.long_url}`,
    ]),
    ...split.map((target): [string, string] => [
      `Split ${Math.round((100 * target.weight) / totalWeight)}%`,
      target.long_url,
    ]),
  ];
}

export function LinkFacts({ link }: { link: LinkView }): ReactNode {
  return (
    <Facts
      facts={[
        ...destinationFacts(link),
        ['Query', link.forward_query && 'Forwarded to the destination'],
        ['Tags', link.tags.join(', ')],
        ['Created', formatTime(link.created_at)],
        [
          link.status === 'expired' ? 'Expired' : 'Expires',
          link.expires_at ? formatTime(link.expires_at) : 'Never',
        ],
        ['All clicks', link.clicks !== null && formatNumber(link.clicks)],
      ]}
    />
  );
}
