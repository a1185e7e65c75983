import { json } from 'node:stream/consumers';
import { linkOperations, type CreatedLinkView, type NewLink } from '@shorthop/contracts';
import { connectApi, notShorthop, Refusal } from './api';

export interface ShortenOptions {
  alias?: string;
  domain?: string;
  title?: string;
  tag?: string[];
  ttl?: number;
}

/** A URL that is refused is named on stderr, and the others are still shortened. */
export async function shortenUrls(urls: string[], { tag: tags, ...options }: ShortenOptions): Promise<void> {
  const api = connectApi(process.env);
  for (const url of urls) {
    try {
      const answer = await api(linkOperations.createLink, {
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ long_url: url, tags, ...options } satisfies NewLink),
      });
      const link = (await json(answer).catch(() => null)) as Partial<CreatedLinkView> | null;
      if (!link?.short_url) throw notShorthop();
      console.log(link.short_url);
      if (link.manage_token) console.error(`Management token of ${link.short_url}: ${link.manage_token}`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      console.error(`shorthop: ${url}: ${error.message}`);
      process.exitCode = 1;
    }
  }
}
