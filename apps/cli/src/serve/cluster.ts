import { OperatorError } from '@shorthop/platform';
import type { Settings } from '../settings/settings';
import type { Role, RunningRoles } from './roles';

export async function startCluster(settings: Settings, roles: Role[]): Promise<RunningRoles> {
  throw new OperatorError(`Cluster mode is not built yet: ${settings.publicUrl} ${roles.join()}`);
}
