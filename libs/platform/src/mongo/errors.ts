import {
  MongoAPIError,
  MongoBulkWriteError,
  MongoClientClosedError,
  MongoError,
  MongoNotConnectedError,
  MongoServerClosedError,
  MongoServerError,
  MongoTopologyClosedError,
  MongoWriteConcernError,
} from 'mongodb';

/** Server errors that say "not now" rather than "no". */
const outageCodes = {
  HostUnreachable: 6,
  HostNotFound: 7,
  Unauthorized: 13,
  AuthenticationFailed: 18,
  LockTimeout: 24,
  MaxTimeMSExpired: 50,
  WriteConcernTimeout: 64,
  ShardNotFound: 70,
  WriteResultsUnavailable: 83,
  NetworkTimeout: 89,
  CallbackCanceled: 90,
  ShutdownInProgress: 91,
  FailedToSatisfyReadPreference: 133,
  ReadConcernMajorityNotAvailableYet: 134,
  PrimarySteppedDown: 189,
  NetworkInterfaceExceededTimeLimit: 202,
  KeyNotFound: 211,
  ExceededTimeLimit: 262,
  SocketException: 9001,
  NotWritablePrimary: 10107,
  InterruptedAtShutdown: 11600,
  Interrupted: 11601,
  InterruptedDueToReplStateChange: 11602,
  StaleConfig: 13388,
  NotPrimaryNoSecondaryOk: 13435,
  NotPrimaryOrSecondary: 13436,
  OutOfDiskSpace: 14031,
};
const isOutageCode = (code: unknown): boolean =>
  typeof code !== 'number' || Object.values(outageCodes).includes(code);

const DUPLICATE_KEY = 11000;

function codesOf(error: MongoServerError): unknown[] {
  const each = error instanceof MongoBulkWriteError ? [error.writeErrors].flat() : [];
  return [error.code, ...each.map(({ code }) => code)];
}

/** The driver passes these on unwrapped when a server goes away in the middle of a send. */
function isSocketError({ code, syscall }: NodeJS.ErrnoException): boolean {
  return code === 'EPIPE' || syscall !== undefined;
}

export function isMongoOutage(error: Error): boolean {
  if (error instanceof MongoWriteConcernError) return true;
  if (error instanceof MongoServerError) return codesOf(error).some(isOutageCode);
  const closed = [
    MongoClientClosedError,
    MongoNotConnectedError,
    MongoServerClosedError,
    MongoTopologyClosedError,
  ];
  if (error instanceof MongoAPIError) return closed.some((kind) => error instanceof kind);
  return error instanceof MongoError || isSocketError(error);
}

/** For a bulk write: whether duplicate keys are all that went wrong. */
export function isDuplicateKey(error: unknown): boolean {
  return error instanceof MongoServerError && codesOf(error).every((code) => code === DUPLICATE_KEY);
}
