import { pipeline } from 'node:stream/promises';
import { transferOperations, workspaceFor } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import { deriveKey, toRfc3339 } from '@shorthop/platform';
import type { Response, Router } from 'express';
import { exportChosenLinks, exportLinks, type ExporterParts } from './exporter';
import { createImportSlots } from './import-slots';
import type { ImporterParts } from './importer';

export interface TransferParts extends ExporterParts, Omit<ImporterParts, 'newCodeKey'> {
  secret: string;
}

async function sendExport(
  response: Response,
  pages: AsyncGenerator<string>,
  now: number,
): Promise<undefined> {
  // Read before the answer starts, so that an outage gets its status.
  const first = await pages.next();
  response.attachment(`shorthop-links-${toRfc3339(now).slice(0, 10)}.csv`);
  response.set('Cache-Control', 'no-store').write(first.value);
  await pipeline(pages, response);
  return undefined;
}

export function serveTransfers(router: Router, { secret, ...parts }: TransferParts): void {
  const importerParts = { ...parts, newCodeKey: deriveKey(secret, 'imported codes') };
  const openSlot = createImportSlots();

  route(router, transferOperations.importLinks, async (call) => {
    const ownerId = workspaceFor(call.caller, 'create', call.query.workspace);
    // Its tables of encodings are large, and most days nobody imports.
    const { answerImport } = await import('./import-call');
    return answerImport(call, ownerId, openSlot, importerParts);
  });

  route(router, transferOperations.exportLinks, async ({ caller, query, response }) =>
    sendExport(response, exportLinks(parts, caller, query), parts.clock()),
  );

  route(router, transferOperations.exportChosenLinks, async ({ caller, body, response }) =>
    sendExport(response, exportChosenLinks(parts, caller, body.links), parts.clock()),
  );
}
