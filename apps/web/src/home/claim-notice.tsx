import type { Link } from '@shorthop/client';
import { FolderInput } from 'lucide-react';
import type { ReactNode } from 'react';
import { problemOf } from '../api/api-error';
import { refreshLinks } from '../links/link-calls';
import { ActionButton, Button } from '../ui/button';
import { countOf } from '../ui/format';
import { useStore } from '../ui/store';
import { createTabStore } from '../ui/tab-store';
import { toast } from '../ui/toasts';
import { anonymousLinks, claimLink, forgetLink } from './anonymous-links';

/** The link is deleted, erased or claimed by someone else, so asking again is of no use. */
const FINAL_STATUSES = [403, 404, 410];
const declined = createTabStore<string[]>('declined-claims', []);

/** Offers an account the links that this tab made without one. It asks, since a computer may be shared. */
export function ClaimNotice({ onClaimed }: { onClaimed?: (link: Link) => void }): ReactNode {
  const declinedUrls = useStore(declined);
  const links = useStore(anonymousLinks).filter(({ short_url }) => !declinedUrls.includes(short_url));
  if (links.length === 0) return null;

  async function claimAll(): Promise<void> {
    let gone = 0;
    for (const link of links.toReversed()) {
      try {
        const claimed = await claimLink(link, link.manage_token ?? '');
        onClaimed?.(claimed);
      } catch (error) {
        if (!FINAL_STATUSES.includes(problemOf(error)?.status ?? 0)) throw error;
        forgetLink(link);
        gone++;
      }
    }
    const added = `${countOf(links.length - gone, 'link')} added to your account.`;
    if (gone === 0) toast(added);
    else toast(`${added} ${gone} could not be: deleted, or in another account already.`, 'error');
  }

  return (
    <div className="banner">
      <FolderInput />
      <p>You made {countOf(links.length, 'link')} here before you signed in.</p>
      <div className="actions">
        <Button
          look="quiet"
          onClick={() => declined.set([...declinedUrls, ...links.map(({ short_url }) => short_url)])}
        >
          No, thanks
        </Button>
        <ActionButton look="primary" action={() => claimAll().finally(refreshLinks)}>
          Add to my account
        </ActionButton>
      </div>
    </div>
  );
}
