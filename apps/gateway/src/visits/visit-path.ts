import { fieldProblem, type Problem } from '@shorthop/contracts';

export interface VisitPath {
  /** It may still end in dots, which an imported code can hold. */
  code: string;
  query: string;
  isPreview: boolean;
}

const PLAIN = /^\/(?!ap[ip]$)[\w-]+$/;
const NOT_A_VISIT = /^\/(?:$|ap[ip](?:\/|$)|robots\.txt$|favicon\.ico$|\.well-known(?:\/|$))/;
const LEFT_BY_A_SENTENCE = /[\s/.,)!]/;

/** Node reads each raw byte of a URL as one character. */
function escapeRawBytes(url: string): string {
  return url.replace(/[\x7f-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}

function withoutTrailing(text: string, character: RegExp): string {
  let end = text.length;
  while (end > 0 && character.test(text.charAt(end - 1))) end -= 1;
  return text.slice(0, end);
}

export function withoutTrailingDots(code: string): string {
  return withoutTrailing(code, /\./);
}

function forgive(typed: string): string {
  let end = withoutTrailing(typed, LEFT_BY_A_SENTENCE).length;
  while (typed[end] === '.') end += 1;
  return typed.slice(0, end);
}

/** Null for a path that belongs to the API or the web app. */
export function parseVisitPath(url: string): VisitPath | Problem | null {
  if (PLAIN.test(url)) return { code: url.slice(1), query: '', isPreview: false };

  const [, path, query = ''] = /^(\/[^?#]*)(?:\?([^#]*))?/.exec(escapeRawBytes(url)) ?? [];
  if (path === undefined || NOT_A_VISIT.test(path)) return null;

  let typed: string;
  try {
    typed = decodeURIComponent(path.slice(1));
  } catch {
    return fieldProblem('invalid_request', 'path', 'has broken percent-encoding; copy the whole link again');
  }
  const bare = withoutTrailing(typed, LEFT_BY_A_SENTENCE);
  const isPreview = bare.endsWith('+');
  return { code: forgive(isPreview ? bare.slice(0, -1) : typed), query, isPreview };
}
