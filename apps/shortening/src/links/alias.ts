import { authorize, fieldProblem, type Actor, type Problem } from '@shorthop/contracts';
import { foldCode } from '@shorthop/links';

const MAX_LENGTH = 64;
const MIN_FREE_LENGTH = 4;
/** Room for 64 characters of any script, while the encoded URL still fits in a request line. */
const MAX_CODE_UNITS = 512;
const RESERVED = new Set(['api', 'app']);

const segmenter = new Intl.Segmenter();
const PLAIN = /^[\w-]*$/;
const LETTER_OR_DIGIT = /^(?:[\p{L}\p{Nd}][\p{L}\p{M}]*|[_-])$/u;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/u;
const EMOJI = new RegExp('^(?:\\p{RGI_Emoji}|\\p{Extended_Pictographic})$', 'v');
/** Some emoji hold punctuation or fold into it, as ⁉ does. */
const ASCII_PUNCTUATION = /[^\w\-\P{ASCII}]/u;

function isAllowed(character: string): boolean {
  const isText = LETTER_OR_DIGIT.test(character) && !INVISIBLE.test(character);
  return (isText || EMOJI.test(character)) && !ASCII_PUNCTUATION.test(foldCode(character));
}

/** Throws a problem unless the actor may have this alias exactly as typed. */
export function checkAlias(alias: string, actor: Actor, field = 'alias'): void {
  const refusal = (cause: string): Problem => fieldProblem('invalid_alias', field, cause);
  const wrongLength = `must be 1 to ${MAX_LENGTH} characters`;
  if (alias.length > MAX_CODE_UNITS) throw refusal(wrongLength);

  // Segmenting is slow, and an import checks a million codes.
  const characters = PLAIN.test(alias)
    ? null
    : Array.from(segmenter.segment(alias), ({ segment }) => segment);
  const length = characters?.length ?? alias.length;
  if (length === 0 || length > MAX_LENGTH) throw refusal(wrongLength);
  const refused = characters?.find((character) => !isAllowed(character));
  if (refused) throw refusal(`cannot hold ${JSON.stringify(refused)}; use letters, digits, emoji, - and _`);

  const folded = foldCode(alias);
  // The folded form is the link's id, and one code point can fold into several: U+0F77 becomes three.
  if (folded.length > MAX_CODE_UNITS) throw refusal('is too long once its letters and marks are normalised');
  if (RESERVED.has(folded)) throw refusal('is reserved for Shorthop itself');
  if (/\p{Script=Latin}/u.test(folded) && /[\p{Script=Greek}\p{Script=Cyrillic}]/u.test(folded)) {
    throw refusal('must not mix Latin with Greek or Cyrillic letters, which look alike');
  }
  if (length < MIN_FREE_LENGTH)
    authorize(actor, 'useShortCodes', null, field, `when under ${MIN_FREE_LENGTH} characters`);
}
