import type { ServerResponse } from 'node:http';
import { log } from '@shorthop/platform';
import { AggregatorRegistry, collectDefaultMetrics, Gauge, register } from 'prom-client';
import type { Settings } from '../settings/settings';
import { listen, type HttpServer } from './http-server';
import type { Role, RunningRoles } from './roles';

const roleGauge = new Gauge({
  name: 'shorthop_role',
  help: 'The roles that this process runs.',
  labelNames: ['role'],
});

export async function serveMetrics(
  settings: Settings,
  roles: Role[],
  running: RunningRoles,
): Promise<HttpServer | null> {
  if (settings.METRICS_PORT === undefined) return null;
  collectDefaultMetrics();
  for (const role of roles) roleGauge.set({ role }, 1);

  async function send(response: ServerResponse): Promise<void> {
    const threads = await running.threadMetrics();
    const text = await AggregatorRegistry.aggregate([
      await register.getMetricsAsJSON(),
      ...threads,
    ]).metrics();
    response.writeHead(200, { 'Content-Type': register.contentType }).end(text);
  }

  const server = await listen(settings.HOST, settings.METRICS_PORT, 'SHORTHOP_METRICS_PORT');
  server.answerWith((request, response) => {
    if (request.url !== '/metrics') {
      response.writeHead(404).end();
      return;
    }
    send(response).catch((error: unknown) => {
      log.error({ err: error }, 'could not collect metrics');
      response.writeHead(500).end();
    });
  });
  return server;
}
