import type { UserView } from '@shorthop/contracts';
import { LogOut, Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { send } from '../api/client';
import { refreshSession } from '../api/query-client';
import { useSession } from '../api/session';
import { ActionButton } from '../ui/button';
import logo from './logo.svg';

export function Header(): ReactNode {
  const { instance, user } = useSession();
  return (
    <header className="site-header">
      <div className="container">
        <Link href="/" className="brand">
          <img src={logo} alt="" width={28} height={28} />
          Shorthop
        </Link>
        {user ? (
          <AccountMenu user={user} />
        ) : (
          <div className="actions">
            <Link href="/app/sign-in" className="button quiet">
              Sign in
            </Link>
            {instance.access !== 'private' && (
              <Link href="/app/sign-up" className="button">
                Sign up
              </Link>
            )}
          </div>
        )}
      </div>
    </header>
  );
}

function AccountMenu({ user }: { user: UserView }): ReactNode {
  const [path, navigate] = useLocation();
  const linkTo = (href: string): { href: string; 'aria-current'?: 'page' } => ({
    href,
    'aria-current': path === href || path.startsWith(`${href}/`) ? 'page' : undefined,
  });

  async function signOut(): Promise<void> {
    await send('POST', '/auth/sign-out', { body: {} });
    navigate('/');
    await refreshSession();
  }

  return (
    <>
      <nav aria-label="Main" className="tabs">
        <Link {...linkTo('/')}>Shorten</Link>
        <Link {...linkTo('/app/links')}>Links</Link>
        <Link {...linkTo('/app/overview')}>Overview</Link>
        <Link {...linkTo('/app/import')}>Import</Link>
        {user.role === 'admin' && <Link {...linkTo('/app/admin')}>Admin</Link>}
      </nav>
      <div className="actions">
        <Link {...linkTo('/app/settings')} className="button quiet">
          <Settings />
          <span className="wide-only">Settings</span>
        </Link>
        <ActionButton look="quiet" action={signOut}>
          <LogOut />
          <span className="wide-only">Sign out</span>
        </ActionButton>
      </div>
    </>
  );
}
