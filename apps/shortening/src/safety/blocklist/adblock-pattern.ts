import { withPlainEscapes } from './entries';

/** What `^` stands for in an adblock rule, besides the end of the URL. */
const SEPARATOR = /[^\w.%-]/;
/** The URL parser escapes these in some parts of a URL and not in others. */
const SOMETIMES_ESCAPED = /[^!-~]+|["'<>`{}]/g;

/** The form in which a rule's path and a destination's path, query and fragment are compared. */
export function normalisePath(path: string): string {
  const escaped = path.replace(SOMETIMES_ESCAPED, (text) =>
    Buffer.from(text).toString('hex').replace(/../g, '%$&'),
  );
  return withPlainEscapes(escaped).toLowerCase();
}

export function isSeparatorAt(path: string, position: number): boolean {
  return position === path.length || SEPARATOR.test(path.charAt(position));
}

/** Whether a pattern is more than literal text with an optional `^` at its end. */
export function hasWildcards(pattern: string): boolean {
  return /\*|\^.|\|$/.test(pattern);
}

/** `*` is any text, `^` a separator, and a final `|` the end. The pattern matches from the start of a path. */
export function compilePattern(pattern: string): (path: string) => boolean {
  const parts = pattern.split('*').map((part, index, all) => {
    const source = part.replace(/[$()+.?[\\\]{|}]/g, '\\$&').replaceAll('^', `(?:${SEPARATOR.source}|$)`);
    const anchored = index === all.length - 1 ? source.replace(/\\\|$/, '(?:#|$)') : source;
    return new RegExp(anchored, index === 0 ? 'y' : 'g');
  });
  // One search for each part. A single expression with several `.*` could backtrack for minutes on a crafted URL.
  return (path) => {
    let position = 0;
    return parts.every((part) => {
      part.lastIndex = position;
      const isFound = part.test(path);
      position = part.lastIndex;
      return isFound;
    });
  };
}
