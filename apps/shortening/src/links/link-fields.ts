import { fieldProblem, type Caller, type LinkEdit, type Problem } from '@shorthop/contracts';
import type { Domains, Link } from '@shorthop/links';
import { hashPassword, SECOND_MS } from '@shorthop/platform';
import { checkDestination } from './destination';

export interface LinkPolicy {
  domains: Domains;
  /** Null for never. */
  defaultTtlSeconds: number | null;
}

const LAST_TIME_MS = Date.parse('9999-12-31T23:59:59.999Z');

export function needsAccount(caller: Caller, field: string, cause = 'needs an account'): Problem {
  return fieldProblem(caller.kind === 'anonymous' ? 'unauthorized' : 'forbidden', field, cause);
}

export function defaultExpiry({ defaultTtlSeconds }: LinkPolicy, now: number): number | null {
  return defaultTtlSeconds === null ? null : now + defaultTtlSeconds * SECOND_MS;
}

function expiryOf(input: LinkEdit, caller: Caller, policy: LinkPolicy, now: number): Partial<Link> {
  const { ttl, expires_at } = input;
  if (ttl === undefined && expires_at === undefined) return {};
  if (ttl !== undefined && expires_at !== undefined) {
    throw fieldProblem('invalid_request', 'ttl', 'cannot be given with expires_at; choose one');
  }
  const field = ttl === undefined ? 'expires_at' : 'ttl';
  const expiresAt = ttl
    ? now + ttl * SECOND_MS
    : expires_at
      ? Math.min(Date.parse(expires_at), LAST_TIME_MS)
      : null;
  if (expiresAt !== null && expiresAt <= now)
    throw fieldProblem('invalid_request', field, 'must be in the future');
  if (caller.kind !== 'account' && (expiresAt ?? Infinity) > (defaultExpiry(policy, now) ?? Infinity)) {
    throw needsAccount(
      caller,
      field,
      `needs an account to reach past ${String(policy.defaultTtlSeconds)} seconds from now`,
    );
  }
  return { expiresAt };
}

async function optionsOf(input: LinkEdit, caller: Caller, { domains }: LinkPolicy): Promise<Partial<Link>> {
  const { password, forward_query, rules, split } = input;
  const used = Object.entries({ password, forward_query, rules: rules?.length, split: split?.length }).find(
    ([, value]) => value,
  );
  if (used && caller.kind !== 'account') throw needsAccount(caller, used[0]);

  const checked = <Option extends { long_url: string }>(name: string, options: Option[] | null): Option[] =>
    (options ?? []).map((option, index) => ({
      ...option,
      long_url: checkDestination(option.long_url, domains, `${name}.${index}.long_url`),
    }));
  return {
    ...(forward_query !== undefined && { forwardQuery: forward_query ?? false }),
    ...(rules !== undefined && { rules: checked('rules', rules) }),
    ...(split !== undefined && { split: checked('split', split) }),
    ...(password !== undefined && { passwordHash: password && (await hashPassword(password)) }),
  };
}

/** What a create or an edit sets, checked against the caller's powers. A field left out is absent. */
export async function fieldsOf(
  input: LinkEdit,
  caller: Caller,
  policy: LinkPolicy,
  now: number,
): Promise<Partial<Link>> {
  const { long_url, title, tags } = input;
  return {
    ...(long_url !== undefined && { longUrl: checkDestination(long_url, policy.domains) }),
    ...(title !== undefined && { title: title === '' ? null : title }),
    ...(tags !== undefined && { tags: [...new Set(tags)] }),
    ...expiryOf(input, caller, policy, now),
    ...(await optionsOf(input, caller, policy)),
  };
}
