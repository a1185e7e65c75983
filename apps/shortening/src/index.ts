export type { SafetyOptions } from './safeguards';
export * from './shortening';
export type * from './stores';
export { checkList } from './safety/blocklist/read-list';
