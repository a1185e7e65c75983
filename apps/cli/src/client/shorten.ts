import { ApiError, type Client, type NewLink } from '@shorthop/client';
import { describeRefusal, notShorthop, withApi } from './api';

export interface ShortenOptions {
  alias?: string;
  domain?: string;
  title?: string;
  tag?: string[];
  ttl?: number;
}

async function shortenOne(api: Client, body: NewLink): Promise<void> {
  try {
    const link = await api.createLink({ body });
    if (!link.short_url) throw notShorthop();
    console.log(link.short_url);
    if (link.manage_token) console.error(`Management token of ${link.short_url}: ${link.manage_token}`);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    console.error(`shorthop: ${body.long_url}: ${describeRefusal(error)}`);
    process.exitCode = 1;
  }
}

/** A URL that is refused is named on stderr, and the others are still shortened. */
export function shortenUrls(urls: string[], { tag: tags, ...options }: ShortenOptions): Promise<void> {
  return withApi(async (api) => {
    for (const url of urls) await shortenOne(api, { long_url: url, tags, ...options });
  });
}
