export * from './redis/cached-routes';
export * from './redis/link-cache';
export * from './hosts/redis';
