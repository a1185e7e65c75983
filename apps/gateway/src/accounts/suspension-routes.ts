import { operations, Problem } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import type { Clock } from '@shorthop/platform';
import type { Router } from 'express';
import type { Accounts } from './accounts';
import type { OwnerSync } from './owner-sync';

interface SuspensionParts {
  accounts: Accounts;
  ownerSync: OwnerSync;
  clock: Clock;
}

export function serveSuspensions(router: Router, { accounts, ownerSync, clock }: SuspensionParts): void {
  for (const [operation, standing] of [
    [operations.suspendUser, 'suspended'],
    [operations.unsuspendUser, 'active'],
  ] as const) {
    route(router, operation, async ({ caller, params }) => {
      if (params.id === 'me' || params.id === caller.id) {
        throw new Problem('forbidden', 'Only another administrator can do this to your account.');
      }
      const account = await accounts.change(params.id, (current) =>
        current.standing === standing ? {} : { standing, moderation: { by: caller.id, at: clock() } },
      );
      return { status: (await ownerSync.push(account)) ? 204 : 202 } as const;
    });
  }
}
