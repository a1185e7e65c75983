import { accountOperations } from './accounts';
import { instanceOperations } from './instance';
import { linkOperations } from './links';
import { moderationOperations } from './moderation';
import { statisticsOperations } from './statistics';
import { transferOperations } from './transfers';
import { visitOperations } from './visits';

export const operationsByTopic = {
  Links: { ...linkOperations, ...visitOperations },
  Statistics: statisticsOperations,
  'Import and export': transferOperations,
  Accounts: accountOperations,
  Safety: moderationOperations,
  Instance: instanceOperations,
};

export const operations = {
  ...linkOperations,
  ...visitOperations,
  ...statisticsOperations,
  ...transferOperations,
  ...accountOperations,
  ...moderationOperations,
  ...instanceOperations,
};
