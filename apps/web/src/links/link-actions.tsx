import { CalendarPlus, Trash2, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useSession } from '../api/session';
import { ActionButton } from '../ui/button';
import { DialogButton } from '../ui/dialog';
import { Choice } from '../ui/fields';
import { formatDate, formatTime } from '../ui/format';
import { extensionsFor } from './extensions';
import { deleteLink, editOrReload, restoreLink, type OpenedLink } from './link-calls';

interface ActionProps {
  link: OpenedLink;
  look?: 'plain' | 'quiet';
}

export function ExtendButton({ link, look }: ActionProps): ReactNode {
  const defaultTtlSeconds = useSession().instance.default_ttl;
  const [nowMs] = useState(Date.now);
  const { expires_at: expiresAt, status } = link;
  if (expiresAt === null) return null;
  const extensions = extensionsFor({ expiresAt, nowMs, defaultTtlSeconds, hasAccount: !link.token });
  if (extensions.length === 0) return null;

  return (
    <DialogButton
      button={{
        look,
        title: 'Extend',
        children: (
          <>
            <CalendarPlus /> <span>Extend</span>
          </>
        ),
      }}
      title="Extend this link"
      confirm="Extend"
      done="Link extended."
      action={({ choice }) => editOrReload(link, extensions[Number(choice)]?.edit ?? {})}
    >
      <p className="muted">
        It {status === 'expired' ? 'expired' : 'expires'} on {formatTime(expiresAt)}.
      </p>
      {extensions.map(({ label, until }, index) => (
        <Choice
          key={label}
          type="radio"
          name="choice"
          value={index}
          defaultChecked={index === 0}
          label={label}
          hint={until ? `Until ${formatDate(until)}` : 'It never expires'}
        />
      ))}
    </DialogButton>
  );
}

/** One button for both directions, so that the undo appears where the focus already is. */
export function DeleteButton({ link, look }: ActionProps): ReactNode {
  const [wasJustDeleted, setJustDeleted] = useState(false);
  if (link.status !== 'deleted') {
    const remove = (): Promise<unknown> => {
      setJustDeleted(true);
      return deleteLink(link);
    };
    return (
      <ActionButton look={look} title="Delete" action={remove} done="Link deleted.">
        <Trash2 /> <span>Delete</span>
      </ActionButton>
    );
  }
  return (
    <ActionButton action={() => restoreLink(link)} done="Link restored.">
      <Undo2 /> {wasJustDeleted ? 'Undo' : 'Restore'}
    </ActionButton>
  );
}
