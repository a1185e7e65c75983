import { ApiError, type Client, type Member } from '@shorthop/client';
import { OperatorError } from '@shorthop/platform';
import { describeRefusal, withApi } from './api';
import { findWorkspaceId } from './workspace-id';

type Role = Member['role'];

/** Separated by tabs, for `cut` and spreadsheets. */
function printRows(rows: string[][]): void {
  for (const row of rows) console.log(row.join('\t'));
}

function inWorkspace(given: string, work: (api: Client, id: string) => Promise<void>): Promise<void> {
  return withApi(async (api) => work(api, await findWorkspaceId(api, given)));
}

async function findMemberId(api: Client, id: string, email: string): Promise<string> {
  const { members } = await api.listMembers({ id });
  const member = members.find((each) => each.email === email.trim().toLowerCase());
  if (!member) throw new OperatorError(`${email} is not a member of this workspace`);
  return member.id;
}

export async function listWorkspaces(): Promise<void> {
  const { workspaces } = await withApi((api) => api.listWorkspaces());
  printRows(workspaces.map(({ id, role, name }) => [id, role, name]));
}

export async function createWorkspace(name: string): Promise<void> {
  const { id } = await withApi((api) => api.createWorkspace({ body: { name } }));
  console.log(id);
}

export function listMembers(workspace: string): Promise<void> {
  return inWorkspace(workspace, async (api, id) => {
    const { members } = await api.listMembers({ id });
    printRows(
      members.map(({ email, role, firstname, lastname }) => [email, role, `${firstname} ${lastname}`]),
    );
  });
}

export function invite(workspace: string, email: string, role: Role): Promise<void> {
  return inWorkspace(workspace, async (api, id) => {
    const { url, mailed } = await api.createInvitation({ id, body: { email, role } });
    console.log(url);
    console.error(mailed ? `Mailed to ${email}.` : `No mail was sent. Pass the link on to ${email}.`);
  });
}

export function setRole(workspace: string, email: string, role: Role): Promise<void> {
  return inWorkspace(workspace, async (api, id) => {
    await api.editMember({ id, user_id: await findMemberId(api, id, email), body: { role } });
    console.log(`${email} is now ${role === 'viewer' ? 'a' : 'an'} ${role}.`);
  });
}

export function removeMember(workspace: string, email: string): Promise<void> {
  return inWorkspace(workspace, async (api, id) => {
    const member = { id, user_id: await findMemberId(api, id, email) };
    const { api_keys } = await api.listMemberKeys(member);
    await api.removeMember(member);
    console.log(`Removed ${email}. Their links stay.`);
    for (const { name } of api_keys) console.log(`Ended their API key ${JSON.stringify(name)}.`);
  });
}

/** A link that is refused is named on stderr, and the others are still moved. */
export function moveLinks(codes: string[], { to, domain }: { to: string; domain?: string }): Promise<void> {
  return inWorkspace(to, async (api, workspace) => {
    for (const code of codes) {
      try {
        console.log((await api.transferLink({ code, domain, body: { workspace } })).short_url);
      } catch (error) {
        if (!(error instanceof ApiError || error instanceof TypeError)) throw error;
        console.error(
          `shorthop: ${code}: ${error instanceof ApiError ? describeRefusal(error) : error.message}`,
        );
        process.exitCode = 1;
      }
    }
  });
}
