import { emailSchema } from './fields';

test.each(['a@example.com', "o'neil+news@mail.example.co.uk", 'admin@localhost', 'a.b@3m.xn--p1ai'])(
  '%s is an email address',
  (address) => expect(emailSchema.parse(` ${address.toUpperCase()} `)).toBe(address),
);

test.each([
  '.a@example.com',
  'a..b@example.com',
  'a.@example.com',
  'a@0',
  'a@192.0.2.1',
  'a@example.com.',
  `${'a'.repeat(65)}@example.com`,
])('%s is not', (address) => expect(emailSchema.safeParse(address).success).toBe(false));
