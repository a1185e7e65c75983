import { shared } from './jest.config.mjs';

export default { ...shared, maxWorkers: 2, testTimeout: 300_000, testMatch: ['**/*.deploy.test.ts'] };
