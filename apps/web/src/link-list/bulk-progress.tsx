import { useEffect, type ReactNode } from 'react';
import { Button } from '../ui/button';
import { formatNumber } from '../ui/format';
import { useStore } from '../ui/store';
import { bulkProgress } from './bulk-run';

export function BulkProgress(): ReactNode {
  const progress = useStore(bulkProgress);
  // A run must not go on under the next account.
  useEffect(() => () => bulkProgress.get()?.stop(), []);
  if (!progress) return null;

  const { label, done, total, stop } = progress;
  return (
    <div className="toasts">
      <div className="toast">
        <span>
          {label} links{total > 0 && `: ${formatNumber(done)} of ${formatNumber(total)}`}
        </span>
        <progress aria-label={`${label} links`} value={done} max={total || 1} />
        <Button onClick={stop}>Stop</Button>
      </div>
    </div>
  );
}
