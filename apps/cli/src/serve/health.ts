import type { RequestListener } from 'node:http';
import { dependenciesDown, FORMAT_DEPENDENCY } from '@shorthop/platform';
import type { Role } from './roles';

const HEALTH_PATH = /^\/api\/health(\/live)?\/?(?:\?|$)/;

/** A shared outage is named but still answers 200: failing the probe would take every instance out at once. */
export function withHealth(listener: RequestListener, roles: Role[]): RequestListener {
  return (request, response) => {
    const url = request.url ?? '';
    const probe = url.startsWith('/api/h') ? HEALTH_PATH.exec(url) : null;
    if (!probe) {
      listener(request, response);
      return;
    }
    const down = dependenciesDown();
    const body = probe[1] ? { status: 'ok' } : { status: down.length === 0 ? 'ok' : 'degraded', roles, down };
    // Unlike an outage, this strikes only the new release's instances, which must not replace working ones.
    const status = !probe[1] && down.includes(FORMAT_DEPENDENCY) ? 503 : 200;
    response.writeHead(status, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' });
    response.end(JSON.stringify(body));
  };
}
