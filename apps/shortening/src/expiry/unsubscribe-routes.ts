import { operations } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import type { Router } from 'express';
import type { UnsubscribeTokens } from '../mail/unsubscribe-tokens';
import type { ReminderStore } from './reminder-store';

export function serveUnsubscribing(router: Router, store: ReminderStore, tokens: UnsubscribeTokens): void {
  route(router, operations.unsubscribe, async ({ body }) => {
    await store.setUnsubscribed(tokens.recipientOf(body.token), !body.undo);
    return { status: 204 };
  });

  route(router, operations.unsubscribeInOneClick, async ({ query }) => {
    await store.setUnsubscribed(tokens.recipientOf(query.token), true);
    return { status: 204 };
  });

  route(router, operations.openUnsubscribePage, async ({ query }) => ({
    status: 303,
    headers: { Location: tokens.urlsFor(tokens.recipientOf(query.token)).page },
  }));
}
