import * as z from 'zod';

const listSchema = z.array(z.string());

function fromJsonList(cell: string): string[] | undefined {
  if (!cell.startsWith('[')) return undefined;
  try {
    return listSchema.parse(JSON.parse(cell));
  } catch {
    return undefined;
  }
}

/** Reads `a|b`, `a, b` or a JSON list. */
export function readTags(cell: string): string[] {
  const parts = (): string[] => cell.split(cell.includes('|') ? '|' : ',').map((tag) => tag.trim());
  return [...new Set(fromJsonList(cell) ?? parts().filter(Boolean))];
}

/** `a, b`, unless that would read back as other tags. */
export function writeTags(tags: string[]): string {
  const isPlain = tags.every((tag) => !/[,|[]/.test(tag) && tag === tag.trim());
  return isPlain ? tags.join(', ') : JSON.stringify(tags);
}
