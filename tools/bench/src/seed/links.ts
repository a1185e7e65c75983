import { blankLink, type Link, type LinkStore } from '@shorthop/links';
import { DAY_MS } from '@shorthop/platform';
import { eventually } from '@shorthop/testing';
import { codeAt, destinationAt, MAX_LINKS } from '../load/traffic';

const TOPICS = ['Spring sale', 'Newsletter', 'Open day', 'Job offer', 'Webinar', 'Annual report', 'Menu'];
const LINKS_A_WRITE = 1000;

export function titleAt(index: number): string {
  return `${TOPICS[index % TOPICS.length] ?? ''} ${index}`;
}

function linkAt(index: number, ownerId: string, firstAt: number): Link {
  const code = codeAt(index);
  const createdAt = firstAt + index;
  const expiresAt = createdAt + 1826 * DAY_MS;
  return {
    ...blankLink({ domain: '', code, isAlias: false, ownerId, createdAt }),
    longUrl: destinationAt(index),
    title: titleAt(index),
    tags: index % 10 === 0 ? [`campaign-${index % 1000}`] : [],
    expiresAt,
    purgeAt: expiresAt + 365 * DAY_MS,
    remindAt: expiresAt - 30 * DAY_MS,
    writeId: code,
    writtenAt: createdAt,
  };
}

/** Writes straight to the store, as if the links had been made a day ago. */
export async function seedLinks(store: LinkStore, ownerId: string, count: number): Promise<void> {
  if (count > MAX_LINKS) throw new Error(`The benchmark has codes for ${MAX_LINKS} links at most.`);
  const firstAt = Date.now() - DAY_MS;
  for (let start = 0; start < count; start += LINKS_A_WRITE) {
    const length = Math.min(LINKS_A_WRITE, count - start);
    const links = Array.from({ length }, (_, offset) => linkAt(start + offset, ownerId, firstAt));
    await eventually(() => store.insert(links));
  }
}
