export * from './sqlite/database';
export * from './sqlite/migrations';
export * from './sqlite/records';
