import { shared } from './jest.config.mjs';

export default {
  ...shared,
  // A fault test runs ten services and its own servers, and judges them by the clock.
  maxWorkers: 1,
  testTimeout: 180_000,
  testMatch: ['**/*.cluster.test.ts', '**/tools/api-tests/**/*.test.ts'],
  testPathIgnorePatterns: ['\\.embedded\\.test\\.ts$'],
};
