export { createRedisKeyStore } from './visitor/keys/redis';
