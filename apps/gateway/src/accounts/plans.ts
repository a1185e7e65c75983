import type { Account } from './account';

export interface PlanPolicy {
  defaultPlan: Account['plan'];
  /** False when every account counts as premium, whatever plan is stored with it. */
  hasPlans: boolean;
}

export function withEffectivePlan(account: Account, { hasPlans }: PlanPolicy): Account {
  return hasPlans ? account : { ...account, plan: 'premium' };
}
