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

/** An outage often starts with a timeout, and only a later reason names its cause. */
const MAX_REASONS_LOGGED = 5;

/** For each dependency that is down, the reasons logged so far. */
const down = new Map<string, Set<string>>();

export function reportDependencyUp(dependency: string): void {
  upGauge.set({ dependency }, 1);
  if (down.delete(dependency)) log.info({ dependency }, 'dependency is back');
}

export function reportDependencyDown(dependency: string, cause: unknown): void {
  upGauge.set({ dependency }, 0);
  const logged = down.get(dependency) ?? new Set();
  const reason = messageOf(cause);
  if (logged.has(reason) || logged.size >= MAX_REASONS_LOGGED) return;
  down.set(dependency, logged.add(reason));
  log.warn({ dependency, reason }, 'dependency is down');
}

export function dependenciesDown(): string[] {
  return [...down.keys()].sort();
}
