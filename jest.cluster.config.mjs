import { apiTests, shared } from './jest.config.mjs';

export default {
  maxWorkers: 1,
  testTimeout: 180_000,
  projects: [
    { ...apiTests, testPathIgnorePatterns: ['\\.(embedded|deploy)\\.test\\.ts$'] },
    {
      ...shared,
      displayName: 'servers',
      testMatch: ['**/*.cluster.test.ts'],
      testPathIgnorePatterns: ['/tools/api-tests/'],
    },
  ],
};
