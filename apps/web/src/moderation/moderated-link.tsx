import type { LinkView } from '@shorthop/contracts';
import { Ban, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { linkPath } from '../api/link-address';
import { Badges } from '../links/badges';
import { readLink } from '../links/link-calls';
import { destinationFacts } from '../links/link-facts';
import { ActionButton } from '../ui/button';
import { DialogButton } from '../ui/dialog';
import { Facts } from '../ui/facts';
import { formatTime, withoutScheme } from '../ui/format';
import { AccountName } from './account-name';
import { moderate } from './admin-calls';

interface ModeratedLinkProps {
  link: LinkView;
  report?: ReactNode;
  children?: ReactNode;
}

export function ModeratedLink({ link, report, children }: ModeratedLinkProps): ReactNode {
  const isBlocked = link.status === 'blocked';

  async function toggleBlock(): Promise<void> {
    await moderate(isBlocked ? 'DELETE' : 'POST', linkPath(link, '/block'), { domain: link.domain });
    if (isBlocked && (await readLink(link)).status === 'blocked') {
      throw new Error(
        'This link stays blocked while its owner is suspended. Lift the suspension from the record.',
      );
    }
  }

  return (
    <li className="stack">
      <div className="line">
        <strong>{withoutScheme(link.short_url)}</strong>
        <Badges link={link} />
      </div>
      {report}
      <Facts
        facts={[
          ...destinationFacts(link),
          ['Owner', link.owner_id ? <AccountName id={link.owner_id} /> : 'Anonymous'],
          ['Created', formatTime(link.created_at)],
        ]}
      />
      <div className="actions">
        <ActionButton action={toggleBlock} done={isBlocked ? 'Link unblocked.' : 'Link blocked.'}>
          {isBlocked ? <ShieldCheck /> : <Ban />} {isBlocked ? 'Unblock' : 'Block'}
        </ActionButton>
        {link.owner_id && <SuspendButton id={link.owner_id} />}
        {children}
      </div>
    </li>
  );
}

function SuspendButton({ id }: { id: string }): ReactNode {
  return (
    <DialogButton
      button={{ children: 'Suspend owner' }}
      title="Suspend this account?"
      confirm="Suspend"
      isDangerous
      action={() => moderate('POST', `/users/${id}/suspend`)}
      done="Account suspended."
    >
      <p className="muted">
        <AccountName id={id} /> can no longer sign in, and all of its links are blocked. You can lift the
        suspension from the record.
      </p>
    </DialogButton>
  );
}
