import type { DuckDBAppender, DuckDBConnection } from '@duckdb/node-api';
import { OperatorError } from '@shorthop/platform';
import { DIMENSIONS, type ClickRow } from '../click-row';
import { query } from './sql';

const FORMAT = 2;

// There is no index. Rows lie in the order of time, so DuckDB skips all blocks outside a range.
// `written` numbers the log's writes, for incremental backups and for the totals.
const TABLES = `
  CREATE TABLE clicks (
    written BIGINT NOT NULL,
    kind VARCHAR NOT NULL,
    producer VARCHAR NOT NULL,
    sequence BIGINT NOT NULL,
    position INTEGER NOT NULL,
    weight BIGINT NOT NULL,
    clicked_at BIGINT NOT NULL,
    link VARCHAR NOT NULL,
    workspace VARCHAR,
    bot BOOLEAN NOT NULL,
    visitor BIGINT NOT NULL,
    country VARCHAR NOT NULL,
    city VARCHAR NOT NULL,
    referrer VARCHAR NOT NULL,
    device VARCHAR NOT NULL,
    browser VARCHAR NOT NULL,
    system VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    destination VARCHAR NOT NULL
  );
  -- Each link's clicks by people from before the cutoff, whose rows were dropped for their age.
  CREATE TABLE dropped (written BIGINT NOT NULL, link VARCHAR NOT NULL, workspace VARCHAR, clicks BIGINT NOT NULL);
  CREATE TABLE state AS SELECT ${FORMAT} AS format, 0::BIGINT AS cutoff;`;

/** Writes nothing to a file that has its tables, so that a server can start on a full disk. */
export async function prepareTables(connection: DuckDBConnection, file: string): Promise<void> {
  const tables = await query(connection, `SELECT 1 FROM duckdb_tables() WHERE table_name = 'state'`);
  if (tables.length === 0) await connection.run(`BEGIN; ${TABLES} COMMIT`);
  const [{ format } = { format: FORMAT }] = await query<{ format: number }>(
    connection,
    'SELECT format FROM state',
  );
  if (format > FORMAT) {
    throw new OperatorError(`${file} is in format ${format}, from a newer Shorthop. Upgrade to use it.`);
  }
}

/** Selects a `ClickRow`. */
export const ROW_COLUMNS = `kind, producer, sequence::DOUBLE AS sequence, position, weight::DOUBLE AS weight,
  clicked_at::DOUBLE AS "at", link AS "linkId", workspace AS "workspaceId", bot, visitor::DOUBLE AS visitor,
  ${DIMENSIONS.join(', ')}`;

export function appendRow(appender: DuckDBAppender, row: ClickRow, written: bigint): void {
  appender.appendBigInt(written);
  appender.appendVarchar(row.kind);
  appender.appendVarchar(row.producer);
  appender.appendBigInt(BigInt(row.sequence));
  appender.appendInteger(row.position);
  appender.appendBigInt(BigInt(row.weight));
  appender.appendBigInt(BigInt(row.at));
  appender.appendVarchar(row.linkId);
  if (row.workspaceId === null) appender.appendNull();
  else appender.appendVarchar(row.workspaceId);
  appender.appendBoolean(row.bot);
  appender.appendBigInt(BigInt(row.visitor));
  for (const dimension of DIMENSIONS) appender.appendVarchar(row[dimension]);
  appender.endRow();
}
