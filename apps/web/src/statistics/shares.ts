const percentages = new Intl.NumberFormat(undefined, { style: 'percent' });
const SMALLEST_SHOWN = 0.01;

export function formatPercent(ratio: number): string {
  return ratio > 0 && ratio < SMALLEST_SHOWN
    ? `<${percentages.format(SMALLEST_SHOWN)}`
    : percentages.format(ratio);
}

/** The part may have been read a moment later than the total, and so be the larger. */
export function formatShare(part: number, total: number): string {
  return formatPercent(part / Math.max(part, total, 1));
}
