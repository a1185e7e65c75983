import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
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
  /** Every URI that it was asked about while not frozen. */
  asked: string[];
  /** How far ahead `expireTime` is. */
  verdictLifeMs: number;
  state: 'up' | 'failing' | 'frozen';
  stop(): void;
}

type Answer = [status: number, body: object];

const failure = (code: number, status: string): Answer => [
  code,
  { error: { code, status, message: status } },
];

/** `uris.search` of Google's Web Risk v1, as its reference describes it, on loopback. */
export async function startWebRiskStandIn(key: string): Promise<WebRiskStandIn> {
  function answerTo(request: IncomingMessage): Answer {
    const { pathname, searchParams } = new URL(request.url ?? '', standIn.url);
    const uri = searchParams.get('uri');
    const types = searchParams.getAll('threatTypes');
    if (request.method !== 'GET' || pathname !== '/v1/uris:search') return failure(404, 'NOT_FOUND');
    if (searchParams.get('key') !== key) return failure(403, 'PERMISSION_DENIED');
    if (!uri || types.length === 0 || types.some((type) => !THREAT_TYPES.includes(type))) {
      return failure(400, 'INVALID_ARGUMENT');
    }

    standIn.asked.push(uri);
    if (standIn.state === 'failing') return failure(503, 'UNAVAILABLE');
    const threatTypes = types.filter((type) => standIn.listed.get(uri) === type);
    const expireTime = new Date(Date.now() + standIn.verdictLifeMs).toISOString();
    return [200, threatTypes.length > 0 ? { threat: { threatTypes, expireTime } } : {}];
  }

  const server = createServer((request, response) => {
    if (standIn.state === 'frozen') return;
    const [status, body] = answerTo(request);
    response
      .writeHead(status, { 'Content-Type': 'application/json; charset=UTF-8' })
      .end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const standIn: WebRiskStandIn = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    listed: new Map(),
    asked: [],
    verdictLifeMs: 300_000,
    state: 'up',
    stop: () => server.close().closeAllConnections(),
  };
  return standIn;
}
