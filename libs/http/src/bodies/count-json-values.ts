const [QUOTE, BACKSLASH, COMMA, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\,[]{}');

interface ValueCounts {
  total: number;
  /** In the largest item of any list, such as one link of a bulk call. */
  largestItem: number;
}

/**
 * Counts the values in JSON text without building them; an empty list or object counts as two. It stops once there
 * are more than `maxTotal`. Text that is not JSON gives meaningless counts, and is left for the parser to refuse.
 */
export function countJsonValues(json: Buffer, maxTotal: number): ValueCounts {
  const open: { isArray: boolean; totalBefore: number }[] = [];
  let total = 1;
  let largestItem = 0;
  let isInString = false;

  for (let index = 0; index < json.length && total <= maxTotal; index += 1) {
    const byte = json[index];
    if (isInString) {
      if (byte === BACKSLASH) index += 1;
      else if (byte === QUOTE) isInString = false;
    } else if (byte === QUOTE) isInString = true;
    else if (byte === COMMA) total += 1;
    else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) {
      open.push({ isArray: byte === OPEN_ARRAY, totalBefore: total });
      total += 1;
    } else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) {
      const closed = open.pop();
      if (closed && open.at(-1)?.isArray) largestItem = Math.max(largestItem, total - closed.totalBefore + 1);
    }
  }
  return { total, largestItem };
}
