import { useState, type ReactNode } from 'react';
import { useSession } from '../api/session';
import { FormDialog } from '../ui/dialog';
import { Choice } from '../ui/fields';
import { formatDate, formatTime } from '../ui/format';
import { extensionsFor, type Extension } from './extensions';
import { editOrReload, type OpenedLink } from './link-calls';

/** Empty for a link that cannot be made to last longer. */
export function useExtensions({ expires_at: expiresAt, token }: OpenedLink): Extension[] {
  const defaultTtlSeconds = useSession().instance.default_ttl;
  const [nowMs] = useState(Date.now);
  return expiresAt === null ? [] : extensionsFor({ expiresAt, nowMs, defaultTtlSeconds, hasAccount: !token });
}

export function ExtendDialog({ link, onClose }: { link: OpenedLink; onClose: () => void }): ReactNode {
  const extensions = useExtensions(link);

  async function extend(label?: string): Promise<void> {
    const extension = extensions.find((each) => each.label === label);
    if (!extension) throw new Error('This link lasts that long already.');
    await editOrReload(link, extension.edit);
  }

  return (
    <FormDialog
      title="Extend this link"
      confirm="Extend"
      done="Link extended."
      action={({ choice }) => extend(choice)}
      onClose={onClose}
    >
      <p className="muted">
        {link.expires_at
          ? `It ${link.status === 'expired' ? 'expired' : 'expires'} on ${formatTime(link.expires_at)}.`
          : 'It never expires.'}
      </p>
      {extensions.map(({ label, until }, index) => (
        <Choice
          key={label}
          type="radio"
          name="choice"
          value={label}
          defaultChecked={index === 0}
          label={label}
          hint={until ? `Until ${formatDate(until)}` : 'It never expires'}
        />
      ))}
    </FormDialog>
  );
}
