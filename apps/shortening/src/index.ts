export * from './shortening';
export type * from './stores';
