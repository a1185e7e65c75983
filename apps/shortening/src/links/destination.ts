import { fieldProblem, type Problem } from '@shorthop/contracts';
import type { Domains } from '@shorthop/links';

const MAX_LENGTH = 8192;
const SCHEMES = new Set(['http:', 'https:', 'mailto:', 'tel:']);
const STARTS_WITH_HOST = /^(?:[^\s/\\:?#@.]+(?:\.[^\s/\\:?#@.]+)+\.?(?::\d+)?|localhost:\d+)(?:[/?#]|$)/i;

/** The destination as a browser would request it, or an `invalid_url` problem that names `field`. */
export function checkDestination(input: string, domains: Domains, field = 'long_url'): string {
  const refusal = (cause: string): Problem => fieldProblem('invalid_url', field, cause);
  const tooLong = `must be at most ${MAX_LENGTH} characters once encoded`;

  const text = input.trim();
  if (text.length > MAX_LENGTH) throw refusal(tooLong);
  const url = URL.parse(STARTS_WITH_HOST.test(text) ? `https://${text}` : text);
  if (!url) throw refusal('is not a URL; give a whole one, such as https://example.com/page');
  if (!SCHEMES.has(url.protocol)) throw refusal('must start with http, https, mailto or tel');
  if (url.href === url.protocol) throw refusal(`has nothing after "${url.protocol}"`);
  if (url.username || url.password) throw refusal('must not hold a user name or password');
  if (domains.owns(url)) throw refusal('is on a short domain of this service; give the final destination');
  if (url.href.length > MAX_LENGTH) throw refusal(tooLong);
  return url.href;
}
