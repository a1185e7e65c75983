import { createClient } from '@shorthop/client';
import { fetchInSession } from './fetch-in-session';

/** Reads are retried by the query client, and changes by the person who sees them fail. */
export const api = createClient({ url: location.origin, retries: 0, fetch: fetchInSession });
