import type { ShorteningService } from '@shorthop/contracts';
import { log, UnavailableError } from '@shorthop/platform';
import type { GatewayStores } from '../storage/stores';
import { confirmedEmailOf, type Account } from './account';

const PAGE_SIZE = 100;

export type OwnerSync = ReturnType<typeof createOwnerSync>;

/** Tells shortening of changes to accounts. `linksBehind` is stored with the account, so a crash or outage loses none. */
export function createOwnerSync({ accounts, apiKeys }: GatewayStores, shortening: ShorteningService) {
  async function remove(id: string): Promise<void> {
    await apiKeys.removeAllOf(id);
    await accounts.remove(id);
  }

  /** Tries once, and never throws. True if the account's links now reflect it. */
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
    /** Tries each pending account once, so that one with many links cannot hold up the rest. */
    async pushAll(stopping: AbortSignal): Promise<void> {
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
