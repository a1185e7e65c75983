import { formatDuration } from '../ui/format';

const DAY_MS = 86_400_000;

export interface Extension {
  label: string;
  until: Date | null;
  /** A lifetime from now is sent as one, so that a fast clock here cannot overstep the server's limit. */
  edit: { ttl: number } | { expires_at: string | null };
}

interface Situation {
  expiresAt: string;
  nowMs: number;
  defaultTtlSeconds: number | null;
  hasAccount: boolean;
}

/** The ways to make a link live longer, shortest first. A management token reaches the default lifetime at most. */
export function extensionsFor({ expiresAt, nowMs, defaultTtlSeconds, hasAccount }: Situation): Extension[] {
  const startMs = Math.max(nowMs, Date.parse(expiresAt));
  const renewedMs = nowMs + (defaultTtlSeconds ?? Infinity) * 1000;

  const dated: (Extension & { until: Date })[] = [30, 365]
    .map((days) => ({
      label: `By ${formatDuration(days * 86_400)}`,
      until: new Date(startMs + days * DAY_MS),
    }))
    .filter(({ until }) => hasAccount || until.getTime() < renewedMs)
    .map((step) => ({ ...step, edit: { expires_at: step.until.toISOString() } }));
  // Renewing a link that was just made would gain it seconds, which is no extension.
  if (defaultTtlSeconds !== null && renewedMs - startMs >= Math.min(DAY_MS, (defaultTtlSeconds * 1000) / 2)) {
    const label = `To ${formatDuration(defaultTtlSeconds)} from now`;
    dated.push({ label, until: new Date(renewedMs), edit: { ttl: defaultTtlSeconds } });
  }
  dated.sort((a, b) => a.until.getTime() - b.until.getTime());
  return hasAccount ? [...dated, { label: 'For good', until: null, edit: { expires_at: null } }] : dated;
}
