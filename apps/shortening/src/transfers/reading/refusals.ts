import { fieldProblem, type Problem } from '@shorthop/contracts';

const MAX_QUOTED_LENGTH = 60;

/** Why one row stays out. A value and not an error, since a file can hold a million of them. */
export class Rejection {
  constructor(readonly reason: string) {}
}

/** Refuses the whole file. */
export function badFile(cause: string): Problem {
  return fieldProblem('invalid_request', 'file', cause);
}

/** A cell as a message shows it: short, and safe to print on a terminal. */
export function quoted(cell: string): string {
  const shown = cell.length > MAX_QUOTED_LENGTH ? `${cell.slice(0, MAX_QUOTED_LENGTH)}…` : cell;
  return `"${shown.toWellFormed().replace(/\p{Cc}/gu, ' ')}"`;
}
