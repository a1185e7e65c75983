import { send, type Query } from '../api/client';
import { queryClient } from '../api/query-client';

/** Makes a call under /admin, then reloads the administrator's lists. */
export async function moderate(method: 'POST' | 'DELETE', path: string, query?: Query): Promise<void> {
  await send(method, `/admin${path}`, { query });
  await queryClient.invalidateQueries({
    predicate: ({ queryKey }) => String(queryKey[0]).startsWith('/admin/'),
  });
}
