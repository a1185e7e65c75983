import type { ReactNode } from 'react';
import { Link } from 'wouter';

export function Footer(): ReactNode {
  return (
    <footer className="site-footer container">
      <span>Shorthop</span>
      <Link href="/app/docs">API reference</Link>
      <Link href="/app/report">Report a link</Link>
    </footer>
  );
}
