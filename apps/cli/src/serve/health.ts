import type { RequestListener, ServerResponse } from 'node:http';
import { FORMAT_DEPENDENCY } from '@shorthop/platform';
import type { Role } from './roles';

const HEALTH_PATH = /^\/api\/health(\/live)?\/?(?:\?|$)/;

/** A shared outage is named but still answers 200: failing the probe would take every instance out at once. */
function answerProbe(response: ServerResponse, roles: Role[], isLiveness: boolean, down: string[]): void {
  const body = isLiveness ? { status: 'ok' } : { status: down.length === 0 ? 'ok' : 'degraded', roles, down };
  // Unlike an outage, this strikes only the new release's instances, which must not replace working ones.
  const status = !isLiveness && down.includes(FORMAT_DEPENDENCY) ? 503 : 200;
  response.writeHead(status, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' });
  response.end(JSON.stringify(body));
}

/** `dependenciesDown` waits until the roles have started, and so does a probe. */
export function withHealth(
  listener: RequestListener,
  roles: Role[],
  dependenciesDown: () => Promise<string[]>,
): RequestListener {
  return (request, response) => {
    const url = request.url ?? '';
    const probe = url.startsWith('/api/h') ? HEALTH_PATH.exec(url) : null;
    if (!probe) {
      listener(request, response);
      return;
    }
    dependenciesDown().then(
      (down) => answerProbe(response, roles, probe[1] !== undefined, down),
      () => response.destroy(),
    );
  };
}
