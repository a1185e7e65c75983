const esmOnlyPackages = ['@exodus', '@noble', 'iconv-lite', 'p-limit', 'yocto-queue', 'altcha-lib'];

export const shared = {
  testEnvironment: 'node',
  roots: ['<rootDir>/apps', '<rootDir>/libs', '<rootDir>/tools'],
  transform: {
    '\\.[jt]s$': ['@swc/jest', { jsc: { target: 'es2023', parser: { syntax: 'typescript' } } }],
  },
  transformIgnorePatterns: [`/node_modules/(?!(${esmOnlyPackages.join('|')})/)`],
  testTimeout: 60_000,
};

export default {
  ...shared,
  maxWorkers: 2,
  testMatch: ['**/*.test.ts'],
  testPathIgnorePatterns: ['\\.(cluster|deploy)\\.test\\.ts$'],
};
