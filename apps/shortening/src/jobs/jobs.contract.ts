import { DAY_MS, SECOND_MS } from '@shorthop/platform';
import { createRig, START, type OpenStorage, type Rig } from './rig.contract';

export function describeJobs(open: OpenStorage) {
  let rig: Rig;
  beforeAll(async () => {
    rig = await createRig(open);
  });

  function countdown(name: string, steps: number) {
    const state = { left: steps, running: 0, mostAtOnce: 0 };
    const job = {
      name,
      everyMs: 1,
      isDue: async () => state.left > 0,
      async step() {
        state.mostAtOnce = Math.max(state.mostAtOnce, ++state.running);
        await rig.stores.jobs.readProgress(name);
        state.left--;
        state.running--;
        return true;
      },
    };
    return { state, job };
  }

  it('runs a job on one of several instances', async () => {
    const { state, job } = countdown('shared', 10);
    await Promise.all([rig.run(job), rig.run(job), rig.run(job)]);
    expect(state).toMatchObject({ left: 0, mostAtOnce: 1 });
  });

  it("takes over once a crashed instance's lease has ended", async () => {
    const { state, job } = countdown('orphaned', 3);
    await rig.stores.jobs.lease('orphaned', 'crashed', START, START + 20 * SECOND_MS);
    await rig.stores.jobs.release('orphaned', 'somebody else');
    await rig.run(job);
    expect(state.left).toBe(3);

    rig.time.now += 20 * SECOND_MS;
    await rig.run(job);
    expect(state.left).toBe(0);
  });

  it('takes over from an instance that crashed under a clock set years ahead', async () => {
    const { state, job } = countdown('misdated', 1);
    const wrongNow = START + 3650 * DAY_MS;
    await rig.stores.jobs.lease('misdated', 'crashed', wrongNow, wrongNow + 20 * SECOND_MS);
    await rig.run(job);
    expect(state.left).toBe(0);
  });

  it('frees the lease when a step fails', async () => {
    const { state, job } = countdown('failing', 1);
    await expect(rig.run({ ...job, step: () => Promise.reject(new Error('broken')) })).rejects.toThrow(
      'broken',
    );
    await rig.run(job);
    expect(state.left).toBe(0);
  });
}
