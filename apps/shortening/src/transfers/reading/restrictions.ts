import type { Link } from '@shorthop/links';
import type { Cells } from './cells';
import type { DateReader } from './dates';
import { quoted, Rejection } from './refusals';
import { readFlag, readWord } from './values';

export type Restrictions = Pick<Link, 'passwordHash' | 'expiresAt' | 'deletedAt' | 'blockedAt'>;

// Each step of cost doubles the work of a guess, which anyone can ask for.
const AFFORDABLE_BCRYPT_HASH = /^\$2[ab]\$(?:0[4-9]|1[01])\$[./A-Za-z0-9]{53}$/;
const LIVE_STATUSES = new Set(['', 'active', 'enabled', 'live', 'archived', 'hidden']);
const GUARD_FIELDS = ['status', 'banned', 'password', 'passwordHash', 'expiresAt'] as const;

function readPasswordHash(cells: Cells): string | null {
  const hash = cells.value('passwordHash', (cell) =>
    AFFORDABLE_BCRYPT_HASH.test(cell) ? cell : new Rejection('is not a bcrypt hash that Shorthop made'),
  );
  // Not `cells.value`: the cell may hold the password itself, which can be "none" and is never echoed.
  const password = cells.text('password');
  if (hash === null && !/^(?:|null|\\n)$/i.test(password) && readFlag(password) !== false) {
    cells.reject('password', 'the link is protected; create it again with its password');
  }
  return hash;
}

/** What keeps a link from being open to all. A row that cannot keep its restriction here is rejected. */
export function readRestrictions(cells: Cells, readDate: DateReader): Restrictions {
  for (const field of GUARD_FIELDS) {
    if (cells.endsBefore(field)) cells.reject(field, 'the row ends before this column');
  }
  if (cells.value('banned', readFlag)) cells.reject('banned', 'the link was banned');

  const expiresAt = cells.value('expiresAt', readDate);
  const deletedAt = cells.value('deletedAt', readDate);
  const blockedAt = cells.value('blockedAt', readDate);
  const status = readWord(cells.text('status'));
  const times = new Map([
    ['expired', expiresAt],
    ['deleted', deletedAt],
    ['blocked', blockedAt],
  ]);
  if (!LIVE_STATUSES.has(status) && (times.get(status) ?? null) === null) {
    cells.reject('status', `the link is ${quoted(status)}, not active`);
  }
  return {
    passwordHash: readPasswordHash(cells),
    expiresAt,
    deletedAt,
    blockedAt: blockedAt === null ? {} : { admin: blockedAt },
  };
}
