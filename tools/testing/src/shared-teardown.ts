import { running } from './shared-setup';

export default async function stopShared(): Promise<void> {
  await running.sharedShorthop?.stop();
}
