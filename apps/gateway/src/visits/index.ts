export type { VisitLimits } from './visit-limiter';
export * from './visits';
