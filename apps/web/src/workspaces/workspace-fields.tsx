import type { Workspace } from '@shorthop/client';
import type { ReactNode } from 'react';
import { useSession } from '../api/session';
import { SelectField, TextField } from '../ui/fields';
import { formatDuration } from '../ui/format';

const DAY_SECONDS = 86_400;
const LIFETIMES_SECONDS = [7, 30, 90, 365, 2 * 365].map((days) => days * DAY_SECONDS);

export function NameField({ workspace }: { workspace?: Workspace }): ReactNode {
  return (
    <TextField
      label="Workspace name"
      name="name"
      placeholder="Marketing"
      dir="auto"
      autoComplete="off"
      maxLength={100}
      required
      data-autofocus
      defaultValue={workspace?.name}
    />
  );
}

export function describeLifetime(seconds: number | null): string {
  return seconds === null ? 'Never expire' : `Expire after ${formatDuration(seconds)}`;
}

export function LifetimeField({ workspace }: { workspace?: Workspace }): ReactNode {
  const { instance } = useSession();
  const own = workspace && !workspace.default_ttl_inherited ? workspace.default_ttl : undefined;
  // The API takes any number of seconds, and saving the form must not change that.
  const lifetimes = [...new Set([...LIFETIMES_SECONDS, ...(own ? [own] : [])])].sort((a, b) => a - b);
  return (
    <SelectField
      label="New links"
      name="default_ttl"
      hint="Each link can still be given its own expiry."
      defaultValue={own === undefined ? 'instance' : (own ?? 'never')}
    >
      <option value="instance">{describeLifetime(instance.default_ttl)} (this Shorthop's default)</option>
      {lifetimes.map((seconds) => (
        <option key={seconds} value={seconds}>
          {describeLifetime(seconds)}
        </option>
      ))}
      <option value="never">{describeLifetime(null)}</option>
    </SelectField>
  );
}

/** What `LifetimeField` holds, as the API takes it. */
export function defaultTtlOf(value = 'instance'): number | null | 'instance' {
  if (value === 'instance') return value;
  return value === 'never' ? null : Number(value);
}
