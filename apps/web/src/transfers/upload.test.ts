import { MAX_IMPORT_BYTES } from '@shorthop/contracts';
import { MAX_BYTES, upload } from './upload';

test("a file past the server's limit is refused by name before it is sent", async () => {
  expect(MAX_BYTES).toBe(MAX_IMPORT_BYTES);
  const file = { name: 'huge.csv', size: MAX_BYTES + 1 } as File;
  await expect(upload({ file, isDryRun: true, timeZone: 'UTC' }, jest.fn())).rejects.toThrow(
    'huge.csv is larger than 256 MiB',
  );
});
