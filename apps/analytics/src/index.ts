export { createAnalytics } from './analytics';
