import type { Caller } from './caller';
import { fieldProblem, Problem, type ProblemCode } from './problems';

/** Whom a use case acts for. Over HTTP that is the caller, as the gateway identified it. */
export type Actor = Caller;

/**
 * What owns links. An account's personal workspace has the account's id. An anonymous link is a workspace of its own,
 * which its management tokens open. Null for an action that concerns no workspace.
 */
export type Workspace = string | { tokenHashes: (string | null | undefined)[] } | null;

/** `anonymous` and `token` say how an actor came; `owner` and `tokenHolder` say what it is to the workspace. */
type Role = 'anonymous' | 'token' | 'account' | 'premium' | 'admin' | 'owner' | 'tokenHolder';

/** Every rule of access: the roles, of which an actor needs one, for each action. */
const RULES = {
  create: ['owner', 'anonymous'],
  list: ['owner'],
  /** One link, with its history, statistics and QR code. */
  read: ['owner', 'tokenHolder', 'admin'],
  edit: ['owner'],
  setExpiry: ['owner', 'tokenHolder'],
  /** Also restoring. */
  delete: ['owner', 'tokenHolder'],
  /** An alias, a password, rules, a split, query forwarding, or a life longer than the default. */
  useOptions: ['account'],
  useShortCodes: ['premium', 'admin'],
  report: ['anonymous', 'token', 'account'],
  moderate: ['admin'],
  /** The daily limits on imports and on changes to tags. */
  exceedQuotas: ['admin'],
} satisfies Record<string, Role[]>;

export type Action = keyof typeof RULES;

export function accountIdOf(actor: Actor): string | null {
  return actor.kind === 'account' ? actor.id : null;
}

function rolesOf(actor: Actor, workspace: Workspace): Partial<Record<Role, boolean>> {
  // Someone without credentials has no role in any workspace.
  if (actor.kind === 'anonymous') return { anonymous: workspace === null };
  if (actor.kind === 'token') {
    const tokenHashes = typeof workspace === 'string' ? [] : (workspace?.tokenHashes ?? []);
    return { token: true, tokenHolder: tokenHashes.includes(actor.tokenHash) };
  }
  const { id, plan, role } = actor;
  return { account: true, premium: plan === 'premium', admin: role === 'admin', owner: workspace === id };
}

export function can(actor: Actor, action: Action, workspace: Workspace): boolean {
  const roles = rolesOf(actor, workspace);
  return RULES[action].some((role) => roles[role]);
}

function refusalOf({ kind }: Actor, action: Action): [ProblemCode, string] {
  if (action === 'useShortCodes')
    return [kind === 'account' ? 'premium_required' : 'unauthorized', 'needs a premium account'];
  if (kind !== 'account') return [kind === 'anonymous' ? 'unauthorized' : 'forbidden', 'needs an account'];
  return ['forbidden', action === 'moderate' ? 'is for administrators' : "is for the link's owner"];
}

/**
 * Throws a problem unless the actor may do this. `field` names the input that asked for it, and `purpose` finishes the
 * refusal's sentence: "ttl: needs an account to reach past 5 years from now".
 */
export function authorize(
  actor: Actor,
  action: Action,
  workspace: Workspace,
  field?: string,
  purpose?: string,
): void {
  if (can(actor, action, workspace)) return;
  const [code, need] = refusalOf(actor, action);
  const cause = purpose === undefined ? need : `${need} ${purpose}`;
  if (field !== undefined) throw fieldProblem(code, field, cause);
  const hint =
    actor.kind === 'token' ? ' A management token only reads, extends and deletes its own link.' : '';
  throw new Problem(code, `This ${cause}.${hint}`);
}
