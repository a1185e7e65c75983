import { register } from 'prom-client';
import { createKeygen } from './keygen';

/** `create` makes an empty store, and returns a function that opens it as another instance would. */
export function keygenContract(create) {
  test('instances that lease at once, from their very first call, never share a code', async () => {
    const open = await create();
    const leases = Array.from({ length: 12 }, () => createKeygen(open()).lease({ length: 6, count: 100 }));
    expect(new Set((await Promise.all(leases)).flat()).size).toBe(1200);
    expect((await open().counters.advance(6, 1, 'unused')).next).toBe(1201);
  });

  test('a counter keeps its first key, and each length has its own', async () => {
    const open = await create();
    expect(await open().counters.advance(8, 5, 'first')).toEqual({ next: 5, key: 'first' });
    expect(await open().counters.advance(8, 2 ** 40, 'second')).toEqual({ next: 2 ** 40 + 5, key: 'first' });
    expect(await open().counters.advance(16, 1, 'third')).toEqual({ next: 1, key: 'third' });
  });

  test('a new store gives other codes', async () => {
    const lease = async () => createKeygen((await create())()).lease({ length: 16, count: 50 });
    expect(new Set([...(await lease()), ...(await lease())]).size).toBe(100);
  });

  test('says how many codes are left, and refuses once they have run out', async () => {
    const stores = (await create())();
    const keygen = createKeygen(stores);
    await stores.counters.advance(6, 62 ** 6 - 10, '00'.repeat(32));
    await keygen.lease({ length: 6, count: 7 });
    expect(await register.getSingleMetricAsString('shorthop_keys_left')).toMatch(/\{length="6"\} 3$/m);
    expect(await keygen.lease({ length: 6, count: 3 })).toHaveLength(3);
    await expect(keygen.lease({ length: 6, count: 1 })).rejects.toMatchObject({ name: 'UnavailableError' });
  });
}
