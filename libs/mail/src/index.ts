export * from './delivery';
export type * from './mail';
export * from './mailer';
export type * from './outbox-store';
