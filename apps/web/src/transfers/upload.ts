import { ApiError, errorFromResponse, type ImportEvent, type ImportResult } from '@shorthop/client';
import { apiUrl } from '../api/client';

export interface ImportRequest {
  file: File;
  isDryRun: boolean;
  timeZone: string;
  dateOrder?: string;
}

export interface Progress {
  stage: 'sending' | 'working';
  share: number;
}

/** Checked here too, since a browser may lose a refusal that comes while it is still sending. */
export const MAX_BYTES = 256 * 1024 * 1024;
const INTERRUPTED = 'The connection broke before the end. Run it again: no link is imported twice.';

function lastEventIn(text: string): ImportEvent | undefined {
  const line = text.split('\n').slice(0, -1).findLast(Boolean);
  return line ? (JSON.parse(line) as ImportEvent) : undefined;
}

/** Through XMLHttpRequest, since fetch says nothing of how much it has sent. */
export async function upload(
  request: ImportRequest,
  onProgress: (progress: Progress) => void,
): Promise<ImportResult> {
  const { file, isDryRun, timeZone, dateOrder } = request;
  if (file.size > MAX_BYTES) {
    throw new Error(
      `${file.name} is larger than ${MAX_BYTES / 1024 / 1024} MiB. Split it into smaller files.`,
    );
  }

  const xhr = new XMLHttpRequest();
  xhr.open('POST', apiUrl('/imports', { dry_run: String(isDryRun), tz: timeZone, date_order: dateOrder }));
  xhr.setRequestHeader('Content-Type', 'text/csv');
  xhr.setRequestHeader('Accept', 'application/x-ndjson');
  const wasAccepted = (): boolean => xhr.status >= 200 && xhr.status < 300;
  xhr.upload.onprogress = ({ loaded, total }) =>
    onProgress({ stage: 'sending', share: loaded / (total || 1) });
  xhr.onprogress = () => {
    const event = wasAccepted() && lastEventIn(xhr.responseText);
    if (!event || !('progress' in event)) return;
    onProgress({ stage: 'working', share: event.progress.done / (event.progress.total || 1) });
  };
  onProgress({ stage: 'sending', share: 0 });
  await new Promise((resolve) => {
    xhr.onloadend = resolve;
    xhr.send(file);
  });

  if (xhr.status === 0) throw new Error(INTERRUPTED);
  if (!wasAccepted()) throw await errorFromResponse(new Response(xhr.responseText, { status: xhr.status }));
  const event = lastEventIn(xhr.responseText);
  if (!event || 'progress' in event) throw new Error(INTERRUPTED);
  if ('error' in event) throw new ApiError(event.error);
  return event.result;
}
