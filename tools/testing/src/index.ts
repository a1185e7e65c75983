export { freePort } from '@shorthop/cluster/ports';
export * from './cluster-connections';
export { dropTopic, isolatedClusterSettings, kafkaOptionsOf } from './cluster-namespace';
export * from './api-client';
export * from './eventually';
export * from './program';
export * from './shorthop';
export * from './user-agents';
export { prepareCluster } from './deployment';
