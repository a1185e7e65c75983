import type { IncomingMessage } from 'node:http';
import { isIPv4, isIPv6, type Socket } from 'node:net';
import ipaddr from 'ipaddr.js';
import proxyAddr from 'proxy-addr';

export interface ClientAddresses {
  /** The nearest hop that is not a trusted proxy. It must never be stored, published or logged. */
  addressOf(request: IncomingMessage): string;
  isFromProxy(request: IncomingMessage): boolean;
}

interface Peer {
  address: string;
  isProxy: boolean;
}

/** One spelling for each address, less the port that some proxies add; undefined if it is not one. */
function canonicalAddress(text: string): string | undefined {
  if (isIPv4(text)) return text;
  const bare = text.replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2').replace(/%.*/, '');
  if (isIPv4(bare)) return bare;
  return isIPv6(bare) ? ipaddr.process(bare).toString() : undefined;
}

/** What a rate limit counts: an IPv4 address, or the /64 that one IPv6 subscriber gets. */
export function addressKey(address: string): string {
  if (!address.includes(':')) return address;
  const network = ipaddr.IPv6.parse(address).parts.slice(0, 4);
  return `${network.map((part) => part.toString(16)).join(':')}::/64`;
}

/** `trustedProxies` holds addresses, CIDR ranges, and the names `loopback`, `linklocal` and `uniquelocal`. */
export function createClientAddresses(trustedProxies: string[]): ClientAddresses {
  const isTrusted = proxyAddr.compile(trustedProxies);
  // Matching an address against ranges costs a tenth of a redirect, so it is done once a connection.
  const peers = new WeakMap<Socket, Peer>();

  function peerOf({ socket }: IncomingMessage): Peer {
    let peer = peers.get(socket);
    if (!peer) {
      const address = canonicalAddress(socket.remoteAddress ?? '') ?? '0.0.0.0';
      peer = { address, isProxy: isTrusted(address, 0) };
      peers.set(socket, peer);
    }
    return peer;
  }

  return {
    isFromProxy: (request) => peerOf(request).isProxy,
    addressOf(request) {
      const peer = peerOf(request);
      const forwarded = request.headers['x-forwarded-for'];
      if (!peer.isProxy || typeof forwarded !== 'string') return peer.address;

      let { address } = peer;
      for (let end = forwarded.length; end > 0;) {
        const comma = forwarded.lastIndexOf(',', end - 1);
        const hop = canonicalAddress(forwarded.slice(comma + 1, end).trim());
        if (hop === undefined) break;
        address = hop;
        if (comma < 0 || !isTrusted(hop, 0)) break;
        end = comma;
      }
      return address;
    },
  };
}
