import { MAX_IMPORT_BYTES } from '@shorthop/contracts';
import { checkFile, MAX_BYTES } from './check-file';

test("a file past the server's limit is refused by name before it is sent", async () => {
  expect(MAX_BYTES).toBe(MAX_IMPORT_BYTES);
  const file = { name: 'huge.csv', size: MAX_BYTES + 1 } as File;
  await expect(checkFile(file)).rejects.toThrow('huge.csv is larger than 256 MiB');
});
