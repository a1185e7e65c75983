import { setTimeout as sleep } from 'node:timers/promises';
import { reportDependencyDown, reportDependencyUp, UnavailableError } from '@shorthop/platform';
import { Counter } from 'prom-client';
import { createAddressBook, systemResolver, type Resolver } from './upstream/addresses';
import { createInstance, type Condition, type Instance } from './upstream/instance';

export { awaitingGoAhead } from './upstream/go-ahead';

/** An instance gave no answer. `mayHaveActed` is false only when it cannot have received the whole call. */
export class NoAnswer extends Error {
  override readonly name = 'NoAnswer';

  constructor(
    readonly mayHaveActed: boolean,
    cause: unknown,
  ) {
    super('an instance gave no answer', { cause });
  }
}

export interface Target {
  /** A try sets `heardAt` whenever the instance replies. */
  instance: Pick<Instance, 'origin' | 'heardAt'>;
  hasAlternative: () => boolean;
}

/** One try at one instance. It rejects with `NoAnswer` to blame the instance; any other error is the answer. */
export type Attempt<T> = (target: Target) => Promise<T>;

/** The instances of one service. */
export interface Upstream {
  /** Tries the least busy instance, then others while that is safe. Throws `UnavailableError` when none answers. */
  call<T>(attempt: Attempt<T>, options: { safeToRetry: boolean }): Promise<T>;
  stop(): Promise<void>;
}

const MAX_ATTEMPTS = 6;
const MAX_CALLS_IN_FLIGHT = 2000;
const LOOKUP_EVERY_MS = 2000;
const LOOKUP_DEADLINE_MS = 1000;
const URGENT_LOOKUP_AGE_MS = 100;
const PREFERENCE: Record<Condition, number> = { up: 0, suspect: 1, dead: 2, frozen: 6 };
/** Puts an instance that has failed this call behind all that have not, but for the frozen. */
const FAILED_ONCE = 3;

const unanswered = new Counter({
  name: 'shorthop_unanswered_calls_total',
  help: 'Tries at another service that an instance did not answer, whether or not another instance then did.',
  labelNames: ['dependency'],
});

/** What one call has learnt from the tries that failed. */
interface Tries {
  failedAt: Set<Instance>;
  ruledOut: Set<Instance>;
  wasRefused: boolean;
}

/** A stale keep-alive socket says nothing of the instance, or of the others behind a balancer's one address. */
const CONNECTION_CUT = ['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET'];

/** `urls` are `http://host:port`, and a host may stand for several instances that come and go. */
export function createUpstream(name: string, urls: string[], resolve: Resolver = systemResolver): Upstream {
  let instances: Instance[] = [];
  let turn = 0;
  let callsInFlight = 0;

  const addresses = createAddressBook(urls, resolve, (origins) => {
    for (const instance of instances) if (!origins.includes(instance.origin)) instance.retire();
    instances = origins.map(
      (origin) => instances.find((known) => known.origin === origin) ?? createInstance(origin, report),
    );
    report();
  });

  function report(): void {
    if (instances.some(({ condition }) => condition === 'up')) reportDependencyUp(name);
    else reportDependencyDown(name, 'no instance answers');
  }

  function choose({ failedAt, ruledOut, wasRefused }: Tries): Instance | undefined {
    const first = turn++ % instances.length;
    // In a rolling restart one instance closes just as another, silent while it started, becomes ready.
    const mayTry = (one: Instance): boolean =>
      !ruledOut.has(one) && (one.condition !== 'frozen' || wasRefused);
    const rankOf = (one: Instance): number =>
      PREFERENCE[one.condition] + (failedAt.has(one) ? FAILED_ONCE : 0);
    return [...instances.slice(first), ...instances.slice(0, first)]
      .filter(mayTry)
      .sort((a, b) => rankOf(a) - rankOf(b) || a.callsInFlight - b.callsInFlight)[0];
  }

  async function chooseAfterLookup(tries: Tries): Promise<Instance | undefined> {
    const giveUp = sleep(LOOKUP_DEADLINE_MS, undefined, { ref: false });
    await Promise.race([addresses.refresh(URGENT_LOOKUP_AGE_MS), giveUp]);
    return choose(tries);
  }

  async function tryInTurn<T>(attempt: Attempt<T>, safeToRetry: boolean): Promise<T> {
    const tries: Tries = { failedAt: new Set(), ruledOut: new Set(), wasRefused: false };
    let cause: unknown;
    for (let attempts = 0; attempts < MAX_ATTEMPTS; attempts++) {
      const instance = choose(tries) ?? (await chooseAfterLookup(tries));
      if (!instance) break;
      const hasAlternative = (): boolean =>
        instances.some(
          (other) => other !== instance && other.condition === 'up' && !tries.ruledOut.has(other),
        );
      instance.callsInFlight++;
      try {
        return await attempt({ instance, hasAlternative });
      } catch (error) {
        if (!(error instanceof NoAnswer)) throw error;
        cause = error.cause;
        unanswered.inc({ dependency: name });
        instance.suspect();
        if (error.mayHaveActed && !safeToRetry) break;
        const { code = '' } = cause as NodeJS.ErrnoException;
        tries.failedAt.add(instance);
        tries.wasRefused ||= code === 'ECONNREFUSED';
        if (!CONNECTION_CUT.includes(code)) tries.ruledOut.add(instance);
      } finally {
        instance.callsInFlight--;
      }
    }
    throw new UnavailableError(name, { cause });
  }

  void addresses.refresh();
  const lookups = setInterval(() => void addresses.refresh(), LOOKUP_EVERY_MS).unref();
  return {
    async call(attempt, { safeToRetry }) {
      if (callsInFlight >= MAX_CALLS_IN_FLIGHT) throw new UnavailableError(name);
      callsInFlight++;
      try {
        return await tryInTurn(attempt, safeToRetry);
      } finally {
        callsInFlight--;
      }
    },
    async stop() {
      clearInterval(lookups);
      for (const instance of instances) instance.retire();
    },
  };
}
