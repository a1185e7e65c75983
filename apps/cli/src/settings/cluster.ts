import { z } from 'zod';
import { listOf } from './values';

export const clusterSettings = {
  MONGO_URL: z.string().optional().describe('A MongoDB connection string.'),
  REDIS_URL: z.string().optional().describe('A Redis URL.'),
  KAFKA_BROKERS: listOf(z.string()).optional().describe('Brokers as `host:port`, comma-separated.'),
};
