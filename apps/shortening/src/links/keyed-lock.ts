export type KeyedLock = ReturnType<typeof createKeyedLock>;

/** Runs work of the same key one at a time, in the order of arrival, within this process. */
export function createKeyedLock() {
  const lastOf = new Map<string, Promise<unknown>>();
  return async <T>(key: string, work: () => Promise<T>): Promise<T> => {
    const result = lastOf.get(key)?.then(work, work) ?? work();
    lastOf.set(key, result);
    try {
      return await result;
    } finally {
      if (lastOf.get(key) === result) lastOf.delete(key);
    }
  };
}
