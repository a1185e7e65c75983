import { Gauge } from 'prom-client';
import { messageOf } from './errors';
import { log } from './log';

const upGauge = new Gauge({
  name: 'shorthop_dependency_up',
  help: 'Whether a server or service that this process calls is answering; 0 while its circuit breaker is open.',
  labelNames: ['dependency'],
  aggregator: 'min',
});

/** Down while MongoDB answers but is not in a format that this release may use. */
export const FORMAT_DEPENDENCY = 'mongodb-migration';

const down = new Set<string>();

export function reportDependencyUp(dependency: string): void {
  upGauge.set({ dependency }, 1);
  if (down.delete(dependency)) log.info({ dependency }, 'dependency is back');
}

export function reportDependencyDown(dependency: string, cause: unknown): void {
  upGauge.set({ dependency }, 0);
  if (!down.has(dependency)) log.warn({ dependency, reason: messageOf(cause) }, 'dependency is down');
  down.add(dependency);
}

export function dependenciesDown(): string[] {
  return [...down].sort();
}
