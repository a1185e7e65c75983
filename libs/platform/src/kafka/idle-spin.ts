// @ts-expect-error -- a private module of kafkajs, which has no types
import untypedQueue from 'kafkajs/src/network/requestQueue/index.js';

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

/**
 * kafkajs 2.2.4 re-arms a timer every millisecond on each connection, even with nothing pending, which costs CPU and
 * makes Node 24 warn. Queueing a request arms that timer anyway, so an empty queue can do without it.
 */
export function stopIdleSpinning(): void {
  const { prototype } = untypedQueue as { prototype: RequestQueue };
  const schedule = prototype.scheduleCheckPendingRequests;
  prototype.scheduleCheckPendingRequests = function () {
    if (this.pending.length > 0) schedule.call(this);
  };
}
