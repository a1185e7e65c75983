import type { ReactNode } from 'react';
import { Link } from 'wouter';
import logo from './logo.svg';

export function Brand({ href }: { href: string }): ReactNode {
  return (
    <Link href={href} className="brand">
      <img src={logo} alt="" width={26} height={26} />
      Shorthop
    </Link>
  );
}
