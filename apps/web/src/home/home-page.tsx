import './home.css';
import type { CreatedLinkView } from '@shorthop/contracts';
import { ChartColumn, PencilLine, QrCode } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useSession } from '../api/session';
import { TabTitle } from '../ui/page';
import { CreatedLink } from './created-link';
import { ShortenForm } from './shorten-form';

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
  const { instance, user } = useSession();
  const [links, setLinks] = useState<CreatedLinkView[]>([]);
  const add = (link: CreatedLinkView): void =>
    setLinks((older) => [link, ...older.filter(({ short_url }) => short_url !== link.short_url)]);

  return (
    <div className="home">
      <TabTitle title="Shorten a link" />
      <div className="hero">
        <h1>
          Long link, <em>short hop.</em>
        </h1>
        <p className="muted">A short link, a QR code and live statistics for any address.</p>
      </div>
      {user || instance.access === 'public' ? <ShortenForm onCreated={add} /> : <SignInFirst />}
      {links.map((link) => (
        <CreatedLink key={link.short_url} link={link} />
      ))}
      {links.length === 0 && (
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
