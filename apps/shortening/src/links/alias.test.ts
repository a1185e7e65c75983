import { foldCode } from '@shorthop/links';
import fc from 'fast-check';
import { checkAlias } from './alias';

const free = { kind: 'account', id: 'a', role: 'user', plan: 'free' };
const admin = { ...free, role: 'admin' };

function verdictOn(alias, account = admin) {
  try {
    checkAlias(alias, account);
    return 'ok';
  } catch (error) {
    return error.code;
  }
}

test.each(['a_b-9', 'हिन्दी', '東京タワー', 'привет', 'cre\u0300me', '👩‍👩‍👧🇫🇷', '❤️', 'x'.repeat(64)])(
  '%s is allowed',
  (alias) => {
    expect(verdictOn(alias)).toBe('ok');
  },
);

test.each([
  ['a Cyrillic letter among Latin ones', 'p\u0430ypal'],
  ['a reserved word in wide letters', 'ＡＰＩ'],
  ['an invisible letter', 'menu\u3164'],
  ['a direction override', 'menu\u202e'],
  ['a keycap that holds #', '#️⃣'],
  ['an emoji that folds to punctuation', '⁉️'],
  ['a letter that folds to words', 'ﷺ'],
  ['65 characters', '🍋'.repeat(65)],
  ['a pile of accents', `a${'\u0301'.repeat(600)}`],
  ['marks that fold into three each', `menu${'\u0f77'.repeat(400)}`],
])('%s is refused', (_name, alias) => {
  expect(verdictOn(alias)).toBe('invalid_alias');
});

test('length is counted as people count it', () => {
  expect(verdictOn('👩‍👩‍👧👩‍👩‍👧', free)).toBe('premium_required');
  expect(verdictOn('🍋🎈🍋🎈', free)).toBe('ok');
});

test('whatever is allowed survives the trip through a URL', () => {
  const allowed = fc
    .string({ unit: 'grapheme', minLength: 1, maxLength: 3 })
    .filter((alias) => verdictOn(alias) === 'ok');
  fc.assert(
    fc.property(allowed, (alias) => {
      for (const spelling of [alias, foldCode(alias)]) {
        expect(decodeURIComponent(new URL(`https://go.example/${spelling}`).pathname)).toBe(`/${spelling}`);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
