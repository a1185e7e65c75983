import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

const THREAT_TYPES = [
  'MALWARE',
  'SOCIAL_ENGINEERING',
  'UNWANTED_SOFTWARE',
  'SOCIAL_ENGINEERING_EXTENDED_COVERAGE',
];

export interface WebRiskStandIn {
  url: string;
  /** The threat type of each listed URI. */
  listed: Map<string, string>;
  /** Every URI that it was asked about, answered or not. */
  asked: string[];
  state: 'up' | 'failing' | 'frozen';
  stop(): void;
}

function answer(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'Content-Type': 'application/json; charset=UTF-8' }).end(JSON.stringify(body));
}

function fail(response: ServerResponse, code: number, status: string): void {
  answer(response, code, { error: { code, status, message: status } });
}

/** `uris.search` of Google's Web Risk v1, as its reference describes it, on loopback. */
export async function startWebRiskStandIn(key: string): Promise<WebRiskStandIn> {
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', standIn.url);
    const uri = searchParams.get('uri');
    const types = searchParams.getAll('threatTypes');
    if (request.method !== 'GET' || pathname !== '/v1/uris:search') return fail(response, 404, 'NOT_FOUND');
    if (searchParams.get('key') !== key) return fail(response, 403, 'PERMISSION_DENIED');
    if (!uri || types.length === 0 || types.some((type) => !THREAT_TYPES.includes(type))) {
      return fail(response, 400, 'INVALID_ARGUMENT');
    }

    standIn.asked.push(uri);
    if (standIn.state === 'frozen') return;
    if (standIn.state === 'failing') return fail(response, 503, 'UNAVAILABLE');
    const threatTypes = types.filter((type) => standIn.listed.get(uri) === type);
    const expireTime = new Date(Date.now() + 300_000).toISOString();
    answer(response, 200, threatTypes.length > 0 ? { threat: { threatTypes, expireTime } } : {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const standIn: WebRiskStandIn = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    listed: new Map(),
    asked: [],
    state: 'up',
    stop: () => server.close().closeAllConnections(),
  };
  return standIn;
}
