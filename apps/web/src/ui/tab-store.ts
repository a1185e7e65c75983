import { createStore, type Store } from './store';

/** A store that outlasts a reload, and ends with its tab. */
export function createTabStore<Value>(key: string, initial: Value): Store<Value> {
  let store = createStore(initial);
  try {
    store = createStore((JSON.parse(sessionStorage.getItem(key) ?? 'null') as Value | null) ?? initial);
    const storage = sessionStorage;
    store.subscribe(() => storage.setItem(key, JSON.stringify(store.get())));
  } catch {
    // A browser that blocks cookies refuses storage too. The value then lasts until a reload.
  }
  return store;
}
