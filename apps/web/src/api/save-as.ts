const KEEP_BLOB_MS = 60_000;

/** Saves an answer as a file. A plain anchor could not carry a management token or show a refusal. */
export async function saveAs(filename: string, content: Response | Blob): Promise<void> {
  const href = URL.createObjectURL(content instanceof Blob ? content : await content.blob());
  Object.assign(document.createElement('a'), { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_BLOB_MS);
}
