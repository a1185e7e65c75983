import { startBatch } from '../stream/batch-builder';
import { readBatches } from './messages';

function batchOf(...clicks) {
  const builder = startBatch('producer', 1, 0);
  const blank = { ownerId: null, at: 0, userAgent: '', referrer: '', country: '', destination: '' };
  for (const click of clicks)
    builder.add({ ...blank, city: '', visitor: 0, isScan: false, automatic: false, ...click });
  return builder.batch;
}

function read(...values) {
  const messages = values.map((value, index) => ({ offset: String(index), value: JSON.stringify(value) }));
  return readBatches({ partition: 0, messages, lastOffset: () => String(values.length - 1) });
}

test('the click of a stored alias that folds to 1,204 characters is read', () => {
  const batch = batchOf({ linkId: `/menu${'\u0f77'.repeat(400).normalize('NFKC')}` });
  expect(read(batch).batches).toEqual([batch]);
});

test('a bad row costs no other row', () => {
  const batch = batchOf(
    { linkId: '/first', country: 'DE' },
    { linkId: 'no slash' },
    { linkId: '/long', destination: 'x'.repeat(9000) },
    { linkId: '/lost-agent' },
    { linkId: '/last', country: 'JP' },
  );
  batch.columns.agent[3] = 99;
  const [{ columns, names, sequence }] = read(batch).batches;
  expect([sequence, columns.link, columns.country.map((at) => names[at])]).toEqual([
    1,
    ['/first', '/last'],
    ['DE', 'JP'],
  ]);
});

test('columns that do not line up give no click', () => {
  const batch = batchOf({ linkId: '/a' }, { linkId: '/b' });
  batch.columns.owner.pop();
  expect(read(batch)).toEqual({ batches: [], lastOffset: '0' });
});

test('reading stops before a message of an unknown format', () => {
  const batch = batchOf({ linkId: '/a' });
  expect(read(batch, { format: 2 }, batch)).toMatchObject({
    batches: [batch],
    lastOffset: '0',
    waiting: { offset: '1' },
  });
  expect(read({ format: 2 }, batch)).toMatchObject({ batches: [], lastOffset: undefined });
});
