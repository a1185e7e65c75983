/** The bytes that one body or upload holds. */
export interface Reservation {
  /** Makes room by evicting reservations, which may be this one. Does nothing once it is evicted or released. */
  add(bytes: number): void;
  /** For when the bytes are all in and in use, so that giving them up would free nothing. */
  pin(): void;
  release(): void;
}

/** `over_share`: its own holder wanted more than half the budget. `crowded_out`: the budget was full. */
export type Eviction = 'over_share' | 'crowded_out';

interface Holder {
  bytes: number;
  /** How to evict each reservation that is not pinned, oldest first. */
  evictions: Set<(why: Eviction) => void>;
}

type Reserve = (holderKey: string, onEvicted: (why: Eviction) => void) => Reservation;

/**
 * Bounds the bytes that senders can make us keep. Bytes count as they arrive, so promising many costs others nothing.
 * When the budget is full, whoever holds the most gives way, so senders that stall cannot shut out a newcomer.
 */
export function createByteBudget(maxBytes: number): Reserve {
  const holders = new Map<string, Holder>();
  let totalBytes = 0;

  function evictFromLargestHolder(): boolean {
    let largest: Holder | undefined;
    for (const holder of holders.values()) {
      if (holder.evictions.size > 0 && holder.bytes > (largest?.bytes ?? 0)) largest = holder;
    }
    const [evict] = largest?.evictions ?? [];
    evict?.('crowded_out');
    return evict !== undefined;
  }

  return (holderKey, onEvicted) => {
    let holder: Holder | undefined;
    let heldBytes = 0;
    let isReleased = false;

    function release(): void {
      isReleased = true;
      if (!holder) return;
      holder.evictions.delete(evict);
      holder.bytes -= heldBytes;
      totalBytes -= heldBytes;
      if (holder.bytes === 0) holders.delete(holderKey);
      holder = undefined;
    }

    function evict(why: Eviction): void {
      release();
      onEvicted(why);
    }

    return {
      add(bytes) {
        if (isReleased || bytes <= 0) return;
        holder ??= holders.get(holderKey) ?? { bytes: 0, evictions: new Set() };
        holders.set(holderKey, holder);
        holder.evictions.add(evict);
        heldBytes += bytes;
        holder.bytes += bytes;
        totalBytes += bytes;
        if (holder.bytes > maxBytes / 2) evict('over_share');
        while (totalBytes > maxBytes && evictFromLargestHolder());
      },
      pin: () => void holder?.evictions.delete(evict),
      release,
    };
  };
}
