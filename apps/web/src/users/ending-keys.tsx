import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { hasExpired, lastUseOf } from '../settings/key-limits';
import { Loaded } from '../ui/states';

/** Shown before an account is shut out, since a script that others rely on may use one of its keys. */
export function EndingKeys({ userId }: { userId: string }): ReactNode {
  const query = useQuery({
    queryKey: ['listUserKeys', userId],
    queryFn: () => api.listUserKeys({ id: userId }),
    select: ({ api_keys }) => api_keys.filter((key) => !hasExpired(key)),
  });
  return (
    <Loaded query={query}>
      {(keys) =>
        keys.length === 0 ? (
          <p className="muted">They have no API keys.</p>
        ) : (
          <>
            <p>These API keys stop working at once:</p>
            <ul className="rows inset flush" aria-label="API keys">
              {keys.map((key) => (
                <li key={key.id}>
                  <strong className="clipped">{key.name}</strong>
                  <p className="muted small">{lastUseOf(key)}</p>
                </li>
              ))}
            </ul>
          </>
        )
      }
    </Loaded>
  );
}

export function SuspensionEffects({ id, name }: { id: string; name: string }): ReactNode {
  return (
    <>
      <p className="muted">
        Until you lift the suspension, <strong>{name}</strong> cannot sign in, and their links are blocked,
        except in workspaces that have other members.
      </p>
      <EndingKeys userId={id} />
    </>
  );
}
