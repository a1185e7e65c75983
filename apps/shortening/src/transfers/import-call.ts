import { MAX_IMPORT_BYTES, type transferOperations } from '@shorthop/contracts';
import { REQUEST_ID_HEADER, toProblem, type Answer, type Call } from '@shorthop/http';
import { createImportEvents, NDJSON } from './import-events';
import type { ImportSlots } from './import-slots';
import { importTable, type ImporterParts } from './importer';
import { checkZone } from './reading/dates';
import { openSpool } from './reading/spool';
import { receiveTable, tooLarge } from './reading/table';

type ImportOperation = typeof transferOperations.importLinks;

export async function answerImport(
  { caller: account, query, request, response }: Call<ImportOperation>,
  slots: ImportSlots,
  parts: ImporterParts,
): Promise<Answer<ImportOperation>> {
  const zone = checkZone(query.tz);
  if (Number(request.headers['content-length']) > MAX_IMPORT_BYTES) throw tooLarge();

  const events = request.accepts('json', NDJSON) === NDJSON ? createImportEvents(response) : undefined;
  const callerLeft = new AbortController();
  response.once('close', () => callerLeft.abort());
  const order = {
    account,
    zone,
    isDryRun: query.dry_run,
    dateOrder: query.date_order,
    signal: callerLeft.signal,
    onProgress: events?.progress ?? (() => undefined),
  };

  const spool = await openSpool();
  try {
    // Destroying a refused upload would take the connection, and the refusal, with it.
    const table = await receiveTable(request.iterator({ destroyOnReturn: false }), spool);
    const { result, visible } = await slots.run(() => importTable({ ...order, table }, parts));
    if (!events) return { status: visible ? 200 : 202, body: result };
    events.end({ result });
  } catch (error) {
    if (!events || !response.headersSent || response.destroyed) throw error;
    events.end({ error: toProblem(error, response.getHeader(REQUEST_ID_HEADER)).toDocument() });
  } finally {
    request.resume();
    await spool.close();
  }
  return undefined;
}
