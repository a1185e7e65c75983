export * from './sqlite/database';
export * from './sqlite/migrations';
