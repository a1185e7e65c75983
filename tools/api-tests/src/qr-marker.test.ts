import { sharedShorthop } from '@shorthop/testing';
import jsQR from 'jsqr';
import { PNG } from 'pngjs';

const shorthop = sharedShorthop();
let owner, link;

beforeAll(async () => {
  owner = await shorthop.account();
  const fields = { long_url: 'https://example.com/p', forward_query: true };
  link = (await owner.post('/links', fields).expect(201)).body;
});

test.each([
  ['', '?qr=1'],
  ['&marker=true', '?qr=1'],
  ['&marker=false', ''],
])('a QR code asked for with "%s" holds the short URL and "%s"', async (query, suffix) => {
  const { body } = await owner.get(`/links/${link.code}/qr?format=png&size=200${query}`).expect(200);
  const { data, width, height } = PNG.sync.read(body);
  expect(jsQR(new Uint8ClampedArray(data), width, height).data).toBe(link.short_url + suffix);
});

test.each([
  ['?qr=1', ''],
  ['?qr=1&a=b+c', '?a=b+c'],
  ['?a=1&qr=1&b=2&qr=1', '?a=1&b=2'],
  ['?qr=10&aqr=1&next=qr=1', '?qr=10&aqr=1&next=qr=1'],
])('of the query %s, "%s" is forwarded', async (query, forwarded) => {
  await shorthop.visit(`/${link.code}${query}`).expect('Location', `https://example.com/p${forwarded}`);
});

test('a preview passes the marker on to the visit that follows it', async () => {
  const { text } = await shorthop.visit(`/${link.code}+?qr=1`).expect(200);
  expect(text).toContain(`href="/${link.code}?qr=1"`);
});
