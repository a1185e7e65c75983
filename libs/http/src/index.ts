export * from './express-app';
export * from './operation-routes';
export * from './parse-input';
export * from './problem-responses';
export * from './request-log';
export * from './signed-api';
export * from './signed-calls';
export * from './upstream';
