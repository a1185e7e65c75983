import {
  BIGINT,
  LIST,
  listValue,
  VARCHAR,
  type DuckDBConnection,
  type DuckDBType,
  type DuckDBValue,
} from '@duckdb/node-api';

type Value = string | number | (string | null)[] | number[];
export type Values = Record<string, Value>;

/** Every number here is an integer, which DuckDB would otherwise take for 32 bits or for a float. */
function bind(value: Value): [DuckDBValue, DuckDBType] {
  if (typeof value === 'string') return [value, VARCHAR];
  if (typeof value === 'number') return [BigInt(value), BIGINT];
  if (typeof value[0] === 'number') return [listValue((value as number[]).map(BigInt)), LIST(BIGINT)];
  return [listValue(value), LIST(VARCHAR)];
}

/** Runs one statement with `$name` parameters. Cast a 64-bit column to DOUBLE to get it as a number. */
export async function query<Row>(
  connection: DuckDBConnection,
  sql: string,
  values: Values = {},
): Promise<Row[]> {
  // Freed by hand: the garbage collector does not see the native memory behind a statement or a result.
  const statement = await connection.prepare(sql);
  try {
    for (const [name, value] of Object.entries(values)) {
      statement.bindValue(statement.parameterIndex(name), ...bind(value));
    }
    const result = await statement.run();
    return (await result.getRowObjects().finally(() => result.closeSync())) as Row[];
  } finally {
    statement.destroySync();
  }
}

/** For a result too large to hold: DuckDB makes each page of up to 2,048 rows when it is asked for. */
export async function* queryInPages<Row>(connection: DuckDBConnection, sql: string): AsyncIterable<Row[]> {
  const result = await connection.stream(sql);
  try {
    yield* result.yieldRowObjects() as AsyncIterable<Row[]>;
  } finally {
    result.closeSync();
  }
}
