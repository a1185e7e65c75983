import type { ModeratedLink as Link } from '@shorthop/client';
import { Ban, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { Badges } from '../links/badges';
import { ActionButton } from '../ui/button';
import { AdvisoryText } from '../ui/error-text';
import { Facts } from '../ui/facts';
import { formatNumber, formatTime, withoutScheme } from '../ui/format';
import { Notice } from '../ui/notice';
import { AccountName } from './account-name';
import { moderate } from './admin-calls';
import { AddressList, destinationsOf } from './destinations';
import { LiftSuspensionButton, SuspendButton } from './suspension-buttons';
import { WorkspaceSuspensionButton } from './workspace-buttons';
import { useSharedWorkspace, WorkspaceName } from './workspace-name';

const BLOCKERS: Record<Link['blocked_by'][number], string> = {
  admin: 'An administrator',
  suspension: "Its owner's suspension",
  unsafe: 'A blocklist',
};

interface ModeratedLinkProps {
  link: Link;
  report?: ReactNode;
  /** Further buttons. */
  children?: ReactNode;
}

export function ModeratedLink({ link, report, children }: ModeratedLinkProps): ReactNode {
  const { owner_id, created_by, blocked_by, clicks } = link;
  // A personal workspace has its account's id, so a link that its maker owns needs no look-up.
  const workspace = useSharedWorkspace(owner_id === created_by ? null : owner_id);
  const accountId = workspace === null && owner_id;
  const OwnerButton = blocked_by.includes('suspension') ? LiftSuspensionButton : SuspendButton;
  return (
    <li className="stack">
      <div className="line">
        <strong>{withoutScheme(link.short_url)}</strong>
        <Badges link={link} />
      </div>
      {report}
      <Facts
        facts={[
          ['Leads to', <AddressList key="" urls={destinationsOf(link)} />],
          ['Owner', accountId ? <AccountName id={accountId} /> : !owner_id && 'Anonymous'],
          ['Workspace', workspace && <WorkspaceName id={workspace.id} />],
          ['Made by', created_by && created_by !== owner_id && <AccountName id={created_by} />],
          ['Created', formatTime(link.created_at)],
          ['Clicks', clicks !== null && formatNumber(clicks)],
          ['Blocked by', blocked_by.map((cause) => BLOCKERS[cause]).join(' · ')],
        ]}
      />
      {link.advisory && (
        <Notice tone="info">
          <AdvisoryText advisory={link.advisory} />
        </Notice>
      )}
      <div className="actions">
        <BlockButtons link={link} />
        {accountId && <OwnerButton id={accountId} />}
        {workspace && <WorkspaceSuspensionButton workspace={workspace} />}
        {children}
      </div>
    </li>
  );
}

/** A link that something else blocks can still be blocked by hand, which outlasts the other cause. */
function BlockButtons({ link: { code, domain, blocked_by, long_url } }: { link: Link }): ReactNode {
  const isErased = long_url === null;
  const canUnblock = blocked_by.length > 0 && !blocked_by.includes('suspension');
  return (
    <>
      {!blocked_by.includes('admin') && !isErased && (
        <ActionButton
          action={() => moderate(api.blockLink({ code, domain }))}
          done="Link blocked. Its reports are closed."
        >
          <Ban /> Block
        </ActionButton>
      )}
      {canUnblock && !isErased && (
        <ActionButton action={() => moderate(api.unblockLink({ code, domain }))} done="Link unblocked.">
          <ShieldCheck /> Unblock
        </ActionButton>
      )}
    </>
  );
}
