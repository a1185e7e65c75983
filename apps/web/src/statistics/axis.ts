/** The round, even number at the top of a chart, so that its middle line is a whole number too. */
export function axisTop(highest: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(highest, 1)));
  const tops = [1, 1.2, 1.6, 2, 3, 4, 6, 8, 10].map((step) => step * magnitude);
  return tops.find((top) => top >= highest && top % 2 === 0) ?? 10 * magnitude;
}
