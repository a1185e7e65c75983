import './home.css';
import type { CreatedLink } from '@shorthop/client';
import { ChartColumn, PencilLine, QrCode } from 'lucide-react';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useSession } from '../api/session';
import { useShownUser } from '../shell/shown-user';
import { Notice } from '../ui/notice';
import { TabTitle } from '../ui/page';
import { useStore } from '../ui/store';
import { useWorkspaceIfSignedIn } from '../workspaces/current-workspace';
import { canEdit } from '../workspaces/rights';
import { anonymousLinks } from './anonymous-links';
import { CreatedLinkCard } from './created-link';
import { ShortenForm } from './shorten-form';

const ClaimNotice = lazy(async () => ({ default: (await import('./claim-notice')).ClaimNotice }));

const FEATURES = [
  {
    Icon: QrCode,
    title: 'Ready to print',
    text: 'Every link comes with a QR code, as SVG or print-size PNG.',
  },
  {
    Icon: ChartColumn,
    title: 'Honest numbers',
    text: 'People are counted apart from bots, as the clicks arrive.',
  },
  {
    Icon: PencilLine,
    title: 'Yours to change',
    text: 'With an account, point a printed link somewhere new.',
  },
];

export function HomePage(): ReactNode {
  const { instance } = useSession();
  const user = useShownUser();
  const workspace = useWorkspaceIfSignedIn();
  const [ownLinks, setOwnLinks] = useState<CreatedLink[]>([]);
  const links = [...ownLinks, ...useStore(anonymousLinks)];
  const [newest, setNewest] = useState<string>();

  function add(link: CreatedLink): void {
    setNewest(link.short_url);
    if (link.manage_token) anonymousLinks.set([link, ...anonymousLinks.get()]);
    else setOwnLinks((older) => [link, ...older.filter(({ short_url }) => short_url !== link.short_url)]);
  }

  return (
    <div className="home">
      <TabTitle title="Shorten a link" />
      <div className="hero">
        <h1>
          Long link, <em>short hop.</em>
        </h1>
        <p className="muted">A short link, a QR code and live statistics for any address.</p>
      </div>
      {workspace && !canEdit(workspace) ? (
        <Notice tone="info">
          You cannot make links in the workspace that is open. Switch to another to shorten one.
        </Notice>
      ) : user || instance.access === 'public' ? (
        <ShortenForm onCreated={add} />
      ) : (
        <SignInFirst />
      )}
      <Suspense>{user && <ClaimNotice onClaimed={add} />}</Suspense>
      {links.map((link) => (
        <CreatedLinkCard key={link.short_url} link={link} isNew={link.short_url === newest} />
      ))}
      {links.length === 0 && !user && (
        <ul className="features">
          {FEATURES.map(({ Icon, title, text }) => (
            <li key={title}>
              <Icon />
              <strong>{title}</strong>
              <p className="muted small">{text}</p>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function SignInFirst(): ReactNode {
  const isSignUpOpen = useSession().instance.access === 'accounts';
  return (
    <div className="card heading">
      <div>
        <h2>Sign in to shorten links</h2>
        <p className="muted small">
          {isSignUpOpen
            ? 'This Shorthop needs an account.'
            : 'This Shorthop is private. Its operator adds accounts.'}
        </p>
      </div>
      <div className="actions">
        {isSignUpOpen && (
          <Link href="/app/sign-up" className="button">
            Create an account
          </Link>
        )}
        <Link href="/app/sign-in?next=/" className="button primary">
          Sign in
        </Link>
      </div>
    </div>
  );
}
