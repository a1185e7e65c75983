import type { CodeLength } from '@shorthop/contracts';

export interface Counter {
  /** How many numbers have been leased. */
  next: number;
  /** In hex. No two numbers give the same code under one key. */
  key: string;
}

export interface CounterStore {
  /** Adds `count` in one durable step, and returns the counter after it. A new counter takes `freshKey`. */
  advance(length: CodeLength, count: number, freshKey: string): Promise<Counter>;
}
