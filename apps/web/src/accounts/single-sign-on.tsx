import type { Instance } from '@shorthop/client';
import type { ComponentProps, ReactNode } from 'react';
import { useSession } from '../api/session';

/** At `public_url`, since the provider returns there, and must find the cookie that the start sets. */
export function singleSignOnUrl({ public_url }: Instance, query: { next: string; fresh?: 'true' }): string {
  return `${public_url}/api/v1/auth/oidc/start?${new URLSearchParams(query).toString()}`;
}

/** Nothing where there is no provider. `next` is the page to open afterwards. */
export function SingleSignOnButton({ next, ...rest }: { next: string } & ComponentProps<'a'>): ReactNode {
  const { instance } = useSession();
  if (!instance.single_sign_on) return null;
  return (
    <a
      className={instance.password_sign_in ? 'button plain' : 'button primary'}
      href={singleSignOnUrl(instance, { next })}
      {...rest}
    >
      Sign in with {instance.single_sign_on}
    </a>
  );
}
