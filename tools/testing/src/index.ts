export * from './cluster-connections';
export { isolatedClusterSettings, kafkaOptionsOf, redisOptionsOf } from './cluster-namespace';
export * from './api-client';
export * from './eventually';
export * from './program';
export * from './shorthop';
export * from './user-agents';
