import type { ShorteningService } from '@shorthop/contracts';
import { log, UnavailableError } from '@shorthop/platform';
import type { GatewayStores } from '../storage/stores';
import { confirmedEmailOf, type Account } from './account';

const PAGE_SIZE = 100;

/** Tells shortening of changes to accounts. The mark on the account outlives any crash or outage. */
export interface OwnerSync {
  /** One try, which never fails. True if the account's links are now in line with it. */
  push(account: Account): Promise<boolean>;
  /** One try for each account that is behind, so that a large one cannot hold up the rest. */
  pushAll(stopping: AbortSignal): Promise<void>;
}

export function createOwnerSync(
  { accounts, apiKeys }: GatewayStores,
  shortening: ShorteningService,
): OwnerSync {
  async function remove(id: string): Promise<void> {
    await apiKeys.removeAllOf(id);
    await accounts.remove(id);
  }

  async function push(account: Account): Promise<boolean> {
    const { id, revision, standing, moderation, linksBehind } = account;
    if (!linksBehind) return true;
    try {
      const confirmedEmail = confirmedEmailOf(account);
      const { done } = await shortening.updateOwner({ id, revision, confirmedEmail, standing, moderation });
      if (done) await (standing === 'deleted' ? remove(id) : accounts.markCaughtUp(id, revision));
      return done;
    } catch (error) {
      if (!(error instanceof UnavailableError)) log.error({ err: error }, "cannot update an account's links");
      return false;
    }
  }

  return {
    push,
    async pushAll(stopping) {
      let page: Account[] = [];
      do {
        page = await accounts.listBehind(page.at(-1)?.id ?? '', PAGE_SIZE);
        for (const account of page) {
          if (stopping.aborted) return;
          await push(account);
        }
      } while (page.length === PAGE_SIZE);
    },
  };
}
