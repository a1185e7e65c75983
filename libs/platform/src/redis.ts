export * from './redis/connection';
export * from './redis/window-counter';
