import { analyse } from 'chardet';

/**
 * The encoding of a sample. URLs and English titles drown out a few accents, so that chardet's first guess can be
 * Latin-1 for valid UTF-8: only Unicode and its certain matches count.
 */
export function encodingOf(sample: Buffer): string {
  const match = analyse(sample).find(
    ({ name, confidence }) =>
      /^UTF-(8|16)/.test(name) || (confidence === 100 && !name.startsWith('ISO-2022')),
  );
  return match?.name ?? 'windows-1252';
}
