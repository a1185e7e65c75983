import type { Client } from '@shorthop/client';
import { OperatorError } from '@shorthop/platform';

/** Takes an id, or a name in any letter case. */
export async function findWorkspaceId(api: Client, given: string): Promise<string> {
  const { workspaces } = await api.listWorkspaces();
  if (workspaces.some(({ id }) => id === given)) return given;

  const fold = (name: string): string => name.trim().normalize().toLowerCase();
  const [match, ...others] = workspaces.filter(({ name }) => fold(name) === fold(given));
  if (!match) {
    throw new OperatorError(
      `this key has no workspace ${JSON.stringify(given)}. "shorthop workspaces" lists those it has.`,
    );
  }
  if (others.length > 0) {
    const ids = [match, ...others].map(({ id }) => id).join(', ');
    throw new OperatorError(
      `several workspaces are named ${JSON.stringify(given)}. Give one of their ids: ${ids}`,
    );
  }
  return match.id;
}

/** Without `--workspace`, the server chooses. An empty value, as from an unset variable, is an error. */
export async function chosenWorkspaceId(api: Client, given: string | undefined): Promise<string | undefined> {
  return given === undefined ? undefined : findWorkspaceId(api, given);
}
