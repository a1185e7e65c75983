import { queryClient } from '../api/query-client';

const ADMIN_LISTS = ['listReports', 'findLinks', 'listAdminActions', 'listAllWorkspaces', 'listUsers'];

/** Reloads the lists after a refusal too: its usual cause is that another administrator was quicker. */
export async function moderate(call: Promise<unknown>): Promise<void> {
  try {
    await call;
  } finally {
    await Promise.all(ADMIN_LISTS.map((name) => queryClient.invalidateQueries({ queryKey: [name] })));
  }
}
