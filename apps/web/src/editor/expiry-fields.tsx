import type { ReactNode } from 'react';
import { useSession } from '../api/session';
import { SelectField, TextField } from '../ui/fields';
import { browserTimeZone, formatDuration } from '../ui/format';
import { useWorkspaceIfSignedIn } from '../workspaces/current-workspace';
import type { DraftProps } from './draft';

const DAY_SECONDS = 86_400;
const LIFETIMES_SECONDS = [3_600, DAY_SECONDS, 7 * DAY_SECONDS, 30 * DAY_SECONDS, 365 * DAY_SECONDS];

interface ExpiryFieldsProps extends DraftProps {
  hasAccount: boolean;
  /** Names what holds when nothing is chosen, if that is not the default lifetime. */
  unchanged?: string;
}

export function ExpiryFields({ draft, onChange, hasAccount, unchanged }: ExpiryFieldsProps): ReactNode {
  const { instance } = useSession();
  const defaultTtl = (useWorkspaceIfSignedIn() ?? instance).default_ttl;
  const longestSeconds = hasAccount ? Infinity : (defaultTtl ?? Infinity);
  const byDefault = defaultTtl === null ? 'Never' : `In ${formatDuration(defaultTtl)}`;
  return (
    <>
      <SelectField label="Expires" name="ttl" value={draft.expiry} onValue={(expiry) => onChange({ expiry })}>
        <option value="">{unchanged ?? `${byDefault} (default)`}</option>
        {LIFETIMES_SECONDS.filter((seconds) => seconds < longestSeconds).map((seconds) => (
          <option key={seconds} value={seconds}>
            In {formatDuration(seconds)}
          </option>
        ))}
        <option value="date">On a date…</option>
        {hasAccount && <option value="never">Never</option>}
      </SelectField>
      {draft.expiry === 'date' && (
        <TextField
          label="Expiry date"
          hint={`In your time zone, ${browserTimeZone}.`}
          name="expires_at"
          type="datetime-local"
          max="9999-12-31T23:59"
          required
          value={draft.expiryDate}
          onValue={(expiryDate) => onChange({ expiryDate })}
        />
      )}
    </>
  );
}
