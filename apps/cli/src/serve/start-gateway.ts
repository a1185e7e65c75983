import { fileURLToPath } from 'node:url';
import { createGateway, type GatewayOptions } from '@shorthop/gateway';
import { gatewayOptions } from '../settings/gateway';
import { mailerFor } from '../settings/mail';
import type { Settings } from '../settings/settings';
import { visitOptions } from '../settings/visits';
import { commonOptions } from './common-options';
import type { RunningRoles } from './roles';

export type GatewayAdapters = Pick<
  GatewayOptions,
  'stores' | 'counter' | 'redirect' | 'shortening' | 'shorteningUpstream'
>;

/** The gateway on the adapters of either mode. */
export async function startGateway(
  settings: Settings,
  secret: string,
  adapters: GatewayAdapters,
): Promise<RunningRoles> {
  const options = {
    ...commonOptions(settings, secret),
    ...gatewayOptions(settings),
    visits: visitOptions(settings),
  };
  const mailer = mailerFor(settings, adapters.stores.outbox);
  const webRoot = fileURLToPath(new URL('web', import.meta.url));
  const gateway = await createGateway({ ...options, ...adapters, mailer, webRoot });
  return {
    listener: gateway.listener,
    async stop() {
      await gateway.stop();
      await mailer?.stop();
    },
  };
}
