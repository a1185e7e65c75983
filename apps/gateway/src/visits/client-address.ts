import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { parseAddress, type Address } from '@shorthop/clicks';
import { LRUCache } from 'lru-cache';
import proxyAddr from 'proxy-addr';

export type ClientAddresses = ReturnType<typeof createClientAddresses>;

interface Peer {
  address: Address;
  isProxy: boolean;
}

const UNKNOWN: Address = { text: '0.0.0.0', bytes: [0, 0, 0, 0] };
const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

/** What a rate limit counts: an IPv4 address, or the /64 that one IPv6 subscriber gets. */
export function addressKey({ text, bytes }: Address): string {
  if (bytes.length === 4) return text;
  let key = '';
  for (let index = 0; index < 8; index += 1) key += HEX[bytes[index] ?? 0] ?? '';
  return key;
}

/** `trustedProxies` holds addresses, CIDR ranges, and the names `loopback`, `linklocal` and `uniquelocal`. */
export function createClientAddresses(trustedProxies: string[]) {
  const isInRanges = proxyAddr.compile(trustedProxies);
  // Matching an address against ranges costs a tenth of a redirect, so proxies and connections are remembered.
  const proxies = new LRUCache<string, true>({ max: 1000 });
  const peers = new WeakMap<Socket, Peer>();

  function isProxy({ text }: Address): boolean {
    if (proxies.has(text)) return true;
    if (!isInRanges(text, 0)) return false;
    // A slice would keep the whole header, and the visitor's address in it, alive.
    proxies.set(structuredClone(text), true);
    return true;
  }

  function peerOf({ socket }: IncomingMessage): Peer {
    let peer = peers.get(socket);
    if (!peer) {
      const address = parseAddress(socket.remoteAddress ?? '') ?? UNKNOWN;
      peer = { address, isProxy: isProxy(address) };
      peers.set(socket, peer);
    }
    return peer;
  }

  return {
    isFromProxy: (request: IncomingMessage): boolean => peerOf(request).isProxy,
    /** The nearest hop that is not a trusted proxy. It must never be stored, published or logged. */
    addressOf(request: IncomingMessage): Address {
      const peer = peerOf(request);
      const forwarded = request.headers['x-forwarded-for'];
      if (!peer.isProxy || typeof forwarded !== 'string') return peer.address;

      let { address } = peer;
      for (let end = forwarded.length; end > 0;) {
        const comma = forwarded.lastIndexOf(',', end - 1);
        const hop = parseAddress(forwarded.slice(comma + 1, end).trim());
        if (hop === undefined) break;
        address = hop;
        if (comma < 0 || !isProxy(hop)) break;
        end = comma;
      }
      return address;
    },
  };
}
