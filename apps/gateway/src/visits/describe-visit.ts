import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { Address, CountryFinder } from '@shorthop/clicks';
import type { Visit } from '@shorthop/contracts';
import type { Domains } from '@shorthop/links';
import type { ClientAddresses } from './client-address';
import type { VisitPath } from './visit-path';

export type DescribeVisit = (request: IncomingMessage, path: VisitPath, address: Address) => Visit;

interface Parts {
  domains: Domains;
  addresses: ClientAddresses;
  findCountry: CountryFinder;
  countryHeader: string | undefined;
}

// Enough for any real agent, host or list of languages; it keeps batches small whatever a client sends.
const MAX_HEADER_LENGTH = 512;
// Cloudflare says XX when it does not know, and others ZZ.
const COUNTRY = /^(?!XX|ZZ)[A-Z]{2}$/;

export function clipHeader(header = ''): string {
  return header.length > MAX_HEADER_LENGTH ? header.slice(0, MAX_HEADER_LENGTH) : header;
}

function isPrefetch(headers: IncomingHttpHeaders): boolean {
  const purpose = headers['sec-purpose'] ?? headers.purpose ?? headers['x-purpose'] ?? headers['x-moz'];
  return typeof purpose === 'string' && /^(?:prefetch|preview)/i.test(purpose);
}

/** Turns a request into all that the redirect service learns of it. */
export function createDescribeVisit({
  domains,
  addresses,
  findCountry,
  countryHeader,
}: Parts): DescribeVisit {
  const countryField = countryHeader?.toLowerCase();

  function countryOf(request: IncomingMessage, address: Address): string {
    const told = countryField && addresses.isFromProxy(request) && request.headers[countryField];
    if (typeof told !== 'string' || told === '') return findCountry(address);
    return COUNTRY.test(told.toUpperCase()) ? told.toUpperCase() : '';
  }

  return (request, { code, query, isPreview }, address) => {
    const { headers } = request;
    return {
      purpose: isPreview ? 'preview' : 'follow',
      domain: domains.visitedAt(headers.host ?? ''),
      code,
      query,
      userAgent: clipHeader(headers['user-agent']),
      referrer: clipHeader(headers.referer),
      acceptLanguage: clipHeader(headers['accept-language']),
      country: countryOf(request, address),
      automatic: request.method === 'HEAD' || isPrefetch(headers),
    };
  };
}
