import type { LinkView } from '@shorthop/contracts';
import { Lock, Signpost, Split } from 'lucide-react';
import type { ReactNode } from 'react';
import { countOf } from '../ui/format';

const STATUS_BADGES = {
  expired: <span className="badge warning">Expired</span>,
  deleted: <span className="badge danger">Deleted</span>,
  blocked: <span className="badge danger">Blocked</span>,
};

export function Badges({ link }: { link: LinkView }): ReactNode {
  return (
    <>
      {link.status !== 'active' && STATUS_BADGES[link.status]}
      {link.has_password && (
        <span className="badge">
          <Lock /> Password
        </span>
      )}
      {link.rules.length > 0 && (
        <span className="badge">
          <Signpost /> {countOf(link.rules.length, 'rule')}
        </span>
      )}
      {link.split.length > 0 && (
        <span className="badge">
          <Split /> Split
        </span>
      )}
    </>
  );
}
