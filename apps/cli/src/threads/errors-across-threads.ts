import { Problem, type ProblemCode, type ProblemExtras } from '@shorthop/contracts';
import { OperatorError, UnavailableError } from '@shorthop/platform';
import { transferHandlers, type TransferHandler } from 'comlink';

type Thrown = Error & { code: ProblemCode; extras: ProblemExtras; dependency: string };

function revive({ name, message, stack, code, extras, dependency }: Thrown): Error {
  if (name === 'Problem') return new Problem(code, message, extras);
  if (name === 'UnavailableError') return new UnavailableError(dependency);
  if (name === 'OperatorError') return new OperatorError(message);
  return Object.assign(new Error(message), { name, stack });
}

/** Comlink turns every error into a plain `Error`, but callers tell a refusal from an outage by its class. */
export function keepErrorClassesAcrossThreads(): void {
  const handler: TransferHandler<{ value: Thrown }, Thrown> = {
    ...(transferHandlers.get('throw') as TransferHandler<{ value: Thrown }, Thrown>),
    serialize: ({ value: { name, message, stack, code, extras, dependency } }) => [
      { name, message, stack, code, extras, dependency },
      [],
    ],
    deserialize(thrown) {
      throw revive(thrown);
    },
  };
  transferHandlers.set('throw', handler);
}
