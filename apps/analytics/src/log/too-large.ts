import { Problem } from '@shorthop/contracts';

export function queryTooLarge(): Problem {
  return new Problem(
    'query_too_large',
    'This query covers too many clicks to answer in time. Shorten the range with `from` and `to`, or ask about one link or tag.',
  );
}
