import { shared } from './jest.config.mjs';

export default {
  ...shared,
  // The fault tests kill and freeze servers that every other test shares.
  maxWorkers: 1,
  testTimeout: 180_000,
  testMatch: ['**/*.cluster.test.ts', '**/tools/api-tests/**/*.test.ts'],
  testPathIgnorePatterns: ['\\.embedded\\.test\\.ts$'],
};
