import { fieldProblem, Problem, type Caller, type NewLink } from '@shorthop/contracts';
import { blankLink, domainNamed, type Link } from '@shorthop/links';
import { checkAlias, hasPremiumPowers } from './alias';
import { defaultExpiry, fieldsOf, needsAccount, type LinkPolicy } from './link-fields';

/** These prove something about the request, and say nothing of the link. */
const PROOFS = new Set(['challenge', 'check_token']);

export function withoutProofs(input: NewLink): [string, unknown][] {
  return Object.entries(input).filter(([name]) => !PROOFS.has(name));
}

function checkCodeChoice({ alias, code_length }: NewLink, caller: Caller): void {
  if (alias !== undefined) {
    if (caller.kind !== 'account') throw needsAccount(caller, 'alias');
    if (code_length)
      throw fieldProblem('invalid_request', 'code_length', 'cannot be given with alias; choose one');
    checkAlias(alias, caller);
  }
  if (code_length === 6 && !(caller.kind === 'account' && hasPremiumPowers(caller))) {
    const code = caller.kind === 'account' ? 'premium_required' : 'unauthorized';
    throw fieldProblem(code, 'code_length', 'needs a premium account for 6 characters');
  }
}

/** Throws a problem unless the caller may ask for a link of this kind. */
export function checkEntitlement(input: NewLink, caller: Caller): void {
  if (caller.kind === 'token') {
    throw new Problem('forbidden', 'A management token cannot make links. Leave it out, or use an account.');
  }
  if (caller.kind === 'account' && input.email !== undefined) {
    throw fieldProblem('invalid_request', 'email', 'is for anonymous links; an account manages its own');
  }
  checkCodeChoice(input, caller);
}

/** Checks the fields of a request, and returns what makes the link once it has a code. */
export async function draftLink(
  input: NewLink,
  caller: Caller,
  policy: LinkPolicy,
  now: number,
): Promise<(code: string) => Link> {
  const ownerId = caller.kind === 'account' ? caller.id : null;
  const domain = domainNamed(input.domain, policy.domains);
  const fields = await fieldsOf(input, caller, policy, now);
  return (code) => ({
    ...blankLink({ domain, code, isAlias: input.alias !== undefined, ownerId, createdAt: now }),
    reusable: ownerId !== null && withoutProofs(input).length === 1,
    expiresAt: defaultExpiry(policy, now),
    ...fields,
  });
}
