/** Checked here too, since a browser may lose a refusal that comes while it is still sending. */
export const MAX_BYTES = 256 * 1024 * 1024;

/** The file itself is the trouble, so sending it again cannot help. */
export class FileError extends Error {}

export async function checkFile(file: File): Promise<void> {
  if (file.size > MAX_BYTES) {
    throw new FileError(
      `${file.name} is larger than ${MAX_BYTES / 1024 / 1024} MiB. Split it into smaller files.`,
    );
  }
  // A browser refuses to read a file that has changed since it was chosen, and an upload reports only a network error.
  try {
    await file.slice(0, 1).arrayBuffer();
  } catch {
    throw new FileError(`The file has changed since you chose it, or was moved. Choose ${file.name} again.`);
  }
}
