import { isIP } from 'node:net';

/** An IP address, parsed once for everything that a visit does with it. */
export interface Address {
  /** With no port or zone. An IPv4 address is dotted, even if it came mapped into IPv6. */
  text: string;
  /** Four or sixteen. */
  bytes: number[];
}

const [DOT, COLON, ZERO, NINE, LETTER_A] = [46, 58, 48, 57, 97];
const LOWER_CASE_BIT = 32;
const MAPPED_PREFIX = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255];

// These two take valid text. They are loops because ipaddr.js needs a quarter of a redirect's time for IPv6.

function ipv4Bytes(text: string): number[] {
  const bytes: number[] = [];
  let value = 0;
  for (let index = 0; index < text.length; index += 1) {
    const code = text.charCodeAt(index);
    if (code === DOT) bytes.push(value);
    value = code === DOT ? 0 : value * 10 + code - ZERO;
  }
  bytes.push(value);
  return bytes;
}

function ipv6Bytes(text: string): number[] {
  const hexEnd = text.includes('.') ? text.lastIndexOf(':') : text.length;
  const bytes: number[] = [];
  let value = 0;
  let gapAt = 0;
  for (let index = 0, groupAt = 0; index <= hexEnd; index += 1) {
    const code = index === hexEnd ? COLON : text.charCodeAt(index);
    if (code !== COLON) {
      value = value * 16 + (code <= NINE ? code - ZERO : (code | LOWER_CASE_BIT) - LETTER_A + 10);
      continue;
    }
    // An empty group is part of "::", which stands for as many zeros as are missing.
    if (index === groupAt) gapAt = bytes.length;
    else bytes.push(value >> 8, value & 255);
    value = 0;
    groupAt = index + 1;
  }
  if (hexEnd < text.length) bytes.push(...ipv4Bytes(text.slice(hexEnd + 1)));
  if (bytes.length < 16) bytes.splice(gapAt, 0, ...new Array<number>(16 - bytes.length).fill(0));
  return bytes;
}

function parseBare(text: string): Address | undefined {
  const version = isIP(text);
  if (version === 4) return { text, bytes: ipv4Bytes(text) };
  if (version === 0 || text.includes('%')) return undefined;
  const bytes = ipv6Bytes(text);
  if (MAPPED_PREFIX.some((byte, index) => byte !== bytes[index])) return { text, bytes };
  const mapped = bytes.slice(MAPPED_PREFIX.length);
  return { text: mapped.join('.'), bytes: mapped };
}

/** Also reads an address with a zone, or with the port that some proxies add. Undefined for anything else. */
export function parseAddress(text: string): Address | undefined {
  return (
    parseBare(text) ??
    parseBare(text.replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2').replace(/%.*/, ''))
  );
}
