export * from './blank-link';
export * from './domains';
export * from './link';
export * from './link-cache';
export * from './link-id';
export * from './link-store';
export * from './reachable-destinations';
export * from './route';
