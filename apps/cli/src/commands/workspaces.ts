import type { Member } from '@shorthop/client';
import { Argument, Option, type Command } from 'commander';

type Role = Member['role'];
const ROLES: Role[] = ['owner', 'editor', 'viewer'];

export function addWorkspacesCommand(program: Command): void {
  const workspaces = program
    .command('workspaces')
    .description('list and manage your workspaces at SHORTHOP_URL, with SHORTHOP_API_KEY');
  const inWorkspace = (name: string, description: string): Command =>
    workspaces.command(name).description(description).argument('<workspace>', 'its name or id');

  workspaces
    .command('list', { isDefault: true })
    .description('print the id, your role and the name of each')
    .action(async () => (await import('../client/workspaces')).listWorkspaces());
  workspaces
    .command('create')
    .description('make a workspace, and print its id')
    .argument('<name>')
    .action(async (name: string) => (await import('../client/workspaces')).createWorkspace(name));
  inWorkspace('members', "print each member's email, role and name").action(async (workspace: string) =>
    (await import('../client/workspaces')).listMembers(workspace),
  );
  inWorkspace('invite', 'invite someone, and print the link that accepts')
    .argument('<email>')
    .addOption(new Option('--role <role>', 'their role').choices(ROLES).default('editor'))
    .action(async (workspace: string, email: string, { role }: { role: Role }) =>
      (await import('../client/workspaces')).invite(workspace, email, role),
    );
  inWorkspace('set-role', "change a member's role")
    .argument('<email>')
    .addArgument(new Argument('<role>').choices(ROLES))
    .action(async (workspace: string, email: string, role: Role) =>
      (await import('../client/workspaces')).setRole(workspace, email, role),
    );
  inWorkspace('remove', 'remove a member, which ends their API keys for the workspace')
    .argument('<email>')
    .action(async (workspace: string, email: string) =>
      (await import('../client/workspaces')).removeMember(workspace, email),
    );
}
