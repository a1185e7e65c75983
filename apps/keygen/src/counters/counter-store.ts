import type { CodeLength } from '@shorthop/contracts';

export interface Counter {
  /** How many numbers have been leased. */
  next: number;
  /** In hex. It is made with the counter and never changes. */
  key: string;
}

export interface CounterStore {
  /** Adds `count` in one durable step, and returns the counter after it. A new counter takes `freshKey`. */
  advance(length: CodeLength, count: number, freshKey: string): Promise<Counter>;
}
