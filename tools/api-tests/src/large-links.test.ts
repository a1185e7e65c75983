import { startShorthop } from '@shorthop/testing';

test('a link with every option near its limit is exported and imported again', async () => {
  const [source, target] = await Promise.all([startShorthop(), startShorthop()]);
  try {
    const [owner, heir] = await Promise.all([source.account(), target.account()]);
    // JSON escapes each of these quotes, and CSV doubles it again.
    const long_url = `mailto:${'"'.repeat(8185)}`;
    const when = {
      language: Array(250).fill('abc-abcdefgh-abcdefgh-abcdefgh'),
      country: Array(250).fill('unknown'),
      device: Array(250).fill('desktop'),
      system: Array(250).fill('Chrome OS'),
    };
    const link = { long_url, title: '"'.repeat(300), expires_at: '9999-12-31T23:59:59.999Z' };
    await owner.post('/links', { alias: 'largest', ...link }).expect(201);
    // No one body can hold it all.
    await owner.patch('/links/largest', { split: Array(10).fill({ long_url, weight: 1e-7 }) }).expect(200);
    const rules = Array(20).fill({ when, long_url: long_url.slice(0, 4500) });
    const { body: original } = await owner.patch('/links/largest', { rules }).expect(200);

    const { text } = await owner.get('/exports').expect(200);
    expect(text.length).toBeGreaterThan(850_000);
    expect((await heir.post('/imports').type('text/csv').send(text)).body).toMatchObject({
      imported: 1,
      rejected: [],
    });
    expect((await heir.get('/links/largest')).body).toMatchObject({ ...link, rules, split: original.split });
  } finally {
    await Promise.all([source.stop(), target.stop()]);
  }
});
