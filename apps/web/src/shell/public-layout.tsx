import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useSession } from '../api/session';
import { Brand } from './brand';

export function PublicLayout({ children }: { children: ReactNode }): ReactNode {
  const { instance } = useSession();
  return (
    <>
      <header className="site-header">
        <div className="container">
          <Brand href="/" />
          <div className="actions">
            <Link href="/app/sign-in" className="button quiet">
              Sign in
            </Link>
            {instance.access !== 'private' && instance.password_sign_in && (
              <Link href="/app/sign-up" className="button">
                Sign up
              </Link>
            )}
          </div>
        </div>
      </header>
      {children}
      <footer className="site-footer container">
        <span>Shorthop</span>
        <Link href="/app/docs">API reference</Link>
        <Link href="/app/report">Report a link</Link>
      </footer>
    </>
  );
}
