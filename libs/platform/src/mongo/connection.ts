import * as os from 'node:os';
import { MongoClient, type Db, type MongoClientOptions } from 'mongodb';
import { withDeadline } from '../deadline';
import { FORMAT_DEPENDENCY, reportDependencyDown, reportDependencyUp } from '../dependencies';
import { OperatorError, UnavailableError } from '../errors';
import { createGuard, type Guard } from '../guard';
import { repeat } from '../repeat';
import { MINUTE_MS, SECOND_MS } from '../time';
import { isMongoOutage } from './errors';
import { checkFormats, type MongoSchema } from './migrations';

export interface Mongo {
  /** Reads go to the primary, and writes wait for a majority. Use it inside `guard` only. */
  db: Db;
  /** Also refuses every call while the database is not in a format that this release may use. */
  guard: Guard;
  /** For commands, which should stop at once: throws an `OperatorError` that says why the database is unusable. */
  check(): Promise<void>;
  close(): Promise<void>;
}

export interface MongoOptions {
  /** A connection string, with any credentials and TLS options. Its database defaults to `shorthop`. */
  url: string;
  /** The formats that must be in place before any call goes through. */
  schemas: MongoSchema[];
}

export const MONGO_DEADLINE_MS = 4 * SECOND_MS;
const CHECK_EVERY_MS = SECOND_MS;

/** For work that takes as long as it takes, such as building an index. Services use `connectMongo`. */
export function createMongoClient(
  url: string,
  options: MongoClientOptions = {},
): { client: MongoClient; db: Db } {
  const client = new MongoClient(url, {
    appName: 'shorthop',
    writeConcern: { w: 'majority' },
    readPreference: 'primary',
    ignoreUndefined: true,
    // Left to itself the driver loads `os` by a dynamic import, which fails where modules are sandboxed.
    runtimeAdapters: { os },
    ...options,
  });
  const namesDatabase = /^[^/]*\/\/[^/]*\/[^?]/.test(url);
  return { client, db: client.db(namesDatabase ? undefined : 'shorthop') };
}

/** Returns at once, and keeps connecting in the background for as long as it takes. */
export function connectMongo({ url, schemas }: MongoOptions): Mongo {
  const { client, db } = createMongoClient(url, {
    // None is longer than the deadline, so a write that was given up on is not sent afterwards.
    serverSelectionTimeoutMS: MONGO_DEADLINE_MS,
    connectTimeoutMS: MONGO_DEADLINE_MS,
    waitQueueTimeoutMS: MONGO_DEADLINE_MS,
    socketTimeoutMS: MINUTE_MS,
    heartbeatFrequencyMS: 2 * SECOND_MS,
    maxPoolSize: 50,
  });
  const guard = createGuard({
    dependency: 'mongodb',
    deadlineMs: MONGO_DEADLINE_MS,
    isOutage: isMongoOutage,
  });
  let isUsable = false;
  let verifying: Promise<void> | null = null;

  async function readFormats(): Promise<void> {
    // After a first attempt that failed, the driver does not try again unless asked.
    await client.connect();
    try {
      await checkFormats(db, schemas);
    } catch (error) {
      if (!(error instanceof OperatorError)) throw error;
      isUsable = false;
      reportDependencyDown(FORMAT_DEPENDENCY, error);
      throw new UnavailableError('mongodb', { cause: error });
    }
    isUsable = true;
    reportDependencyUp(FORMAT_DEPENDENCY);
  }

  const verify = (): Promise<void> => (verifying ??= readFormats().finally(() => (verifying = null)));
  // This also finds an outage, and its end, while no other call is being made.
  const checks = repeat('check mongodb', CHECK_EVERY_MS, () =>
    guard(verify).then(
      () => reportDependencyUp('mongodb'),
      (error: unknown) => {
        const cause = (error as Error).cause ?? error;
        // A server that told us its format is up.
        if (cause instanceof OperatorError) reportDependencyUp('mongodb');
        else reportDependencyDown('mongodb', cause);
      },
    ),
  );

  return {
    db,
    guard: (call, deadlineMs) =>
      guard(async (throwIfLate) => {
        if (!isUsable) await verify();
        throwIfLate();
        return call(throwIfLate);
      }, deadlineMs),
    async check() {
      await verify().catch((error: unknown) => {
        const { cause, message } = error as Error;
        throw cause instanceof OperatorError ? cause : new OperatorError(`Cannot use MongoDB: ${message}`);
      });
    },
    async close() {
      // The driver says goodbye to the server, and a frozen one never replies.
      await withDeadline(checks.stop(), MONGO_DEADLINE_MS / 2);
      await withDeadline(client.close(), MONGO_DEADLINE_MS / 2);
    },
  };
}
