export function describeIdempotencyStore(storeOf) {
  const record = (at) => ({ fingerprint: 'f', at, code: `code${at}`, reused: null });

  test('the first of many inserts under one key wins', async () => {
    const won = await Promise.all([5001, 5002, 5003].map((at) => storeOf().insert('raced', record(at))));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect(await storeOf().get('raced')).toEqual(record(5001 + won.indexOf(true)));
  });

  test('only old records are removed', async () => {
    await storeOf().insert('old', record(999));
    await storeOf().insert('new', record(1000));
    expect(await storeOf().removeBefore(1000)).toBe(false);
    expect(await storeOf().get('old')).toBeNull();
    expect(await storeOf().get('new')).toEqual(record(1000));
  });
}
