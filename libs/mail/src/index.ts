export * from './delivery';
export type * from './mail';
export { sweepMailFiles } from './mail-files';
export * from './mailer';
export type * from './outbox-store';
