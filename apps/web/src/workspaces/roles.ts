import type { Member } from '@shorthop/client';

export type Role = Member['role'];

export const ROLES: Record<Role, { label: string; may: string }> = {
  owner: { label: 'Owner', may: 'Does everything, and manages the workspace and its members.' },
  editor: { label: 'Editor', may: 'Makes, changes, imports and exports links.' },
  viewer: { label: 'Viewer', may: 'Reads links and statistics.' },
};

export function nameOf({ firstname, lastname, email }: Member): string {
  return `${firstname} ${lastname}`.trim() || email;
}

/** An owner who cannot sign in does not count, since nobody could manage the workspace then. */
export function isLastOwner(accountId: string, members: Member[]): boolean {
  const owners = members.filter(({ role, active }) => role === 'owner' && active);
  return owners.length === 1 && owners[0]?.id === accountId;
}
