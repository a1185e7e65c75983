import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { codeAt, destinationAt } from '../load/traffic';

const links = Number(process.argv[2]);
const destinations = new Map(
  Array.from({ length: links }, (_, index) => [`/${codeAt(index)}`, destinationAt(index)]),
);

const server = createServer((request, response) => {
  const location = destinations.get(request.url ?? '');
  if (location === undefined) response.writeHead(404);
  else response.writeHead(302, ['Location', location, 'Cache-Control', 'no-store', 'Content-Length', '0']);
  response.end();
});
server.listen(0, '127.0.0.1', () => process.send?.((server.address() as AddressInfo).port));
process.once('disconnect', () => process.exit());
