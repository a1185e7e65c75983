import { OperatorError } from '@shorthop/platform';
import type { Settings } from '../settings/settings';
import type { AllStorage } from '../storage';

export async function openClusterStorage(settings: Settings): Promise<AllStorage> {
  throw new OperatorError(`Cluster mode is not built yet: ${settings.publicUrl}`);
}
