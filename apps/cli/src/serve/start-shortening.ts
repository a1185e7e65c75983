import { createShortening, type Shortening, type ShorteningOptions } from '@shorthop/shortening';
import { mailerFor } from '../settings/mail';
import { safetyOptions } from '../settings/safety';
import type { Settings } from '../settings/settings';
import { commonOptions } from './common-options';

export type ShorteningAdapters = Pick<
  ShorteningOptions,
  'stores' | 'cache' | 'counter' | 'keygen' | 'analytics'
>;

/** Shortening on the adapters of either mode. */
export async function startShortening(
  settings: Settings,
  secret: string,
  adapters: ShorteningAdapters,
): Promise<Shortening> {
  const safety = safetyOptions(settings);
  const mailer = mailerFor(settings, adapters.stores.outbox);
  const shortening = await createShortening({
    ...commonOptions(settings, secret),
    ...safety,
    ...adapters,
    mailer,
    importsPerDay: settings.RATE_LIMITS === 'on' ? settings.IMPORTS_PER_DAY : null,
  });
  return {
    ...shortening,
    async stop() {
      await shortening.stop();
      await mailer?.stop();
    },
  };
}
