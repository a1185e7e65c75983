export { createAnalytics, type Analytics } from './analytics';
export type { AnalyticsStores } from './counts/count-store';
