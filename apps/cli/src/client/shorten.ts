import { ApiError, type Client, type NewLink } from '@shorthop/client';
import { describeRefusal, notShorthop, withApi } from './api';
import { chosenWorkspaceId } from './workspace-id';

export interface ShortenOptions {
  workspace?: string;
  alias?: string;
  domain?: string;
  title?: string;
  tag?: string[];
  ttl?: number;
}

async function shortenOne(api: Client, workspace: string | undefined, body: NewLink): Promise<void> {
  try {
    const link = await api.createLink({ workspace, body });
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
export function shortenUrls(
  urls: string[],
  { tag: tags, workspace, ...options }: ShortenOptions,
): Promise<void> {
  return withApi(async (api) => {
    const workspaceId = await chosenWorkspaceId(api, workspace);
    for (const url of urls) await shortenOne(api, workspaceId, { long_url: url, tags, ...options });
  });
}
