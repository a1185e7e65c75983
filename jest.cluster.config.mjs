import { shared } from './jest.config.mjs';

export default {
  ...shared,
  maxWorkers: 1,
  testTimeout: 180_000,
  testMatch: ['**/*.cluster.test.ts', '**/tools/api-tests/**/*.test.ts'],
  testPathIgnorePatterns: ['\\.(embedded|deploy)\\.test\\.ts$'],
};
