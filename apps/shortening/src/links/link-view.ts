import { advisoryOf, type AnalyticsService, type ChangedFields, type LinkView } from '@shorthop/contracts';
import { statusOf, threatOf, type Domains, type Link } from '@shorthop/links';
import { toRfc3339, UnavailableError, type Clock } from '@shorthop/platform';

/** What an owner can edit, as the API and the history show it. */
export function editableFieldsOf(link: Link): Required<ChangedFields> {
  return {
    long_url: link.longUrl,
    title: link.title,
    tags: link.tags,
    expires_at: link.expiresAt === null ? null : toRfc3339(link.expiresAt),
    has_password: link.passwordHash !== null,
    forward_query: link.forwardQuery,
    rules: link.rules,
    split: link.split,
  };
}

export function etagOf(link: Link): string {
  return `"${link.version}"`;
}

export interface LinkViews {
  /** `counted` is what analytics says, or null if it is away. */
  viewOf(link: Link, counted: number | null): LinkView;
  /** Asks analytics once for the whole page, of at most 1,000 links. */
  withClicks(links: Link[]): Promise<LinkView[]>;
  oneWithClicks(link: Link): Promise<LinkView>;
}

export function createLinkViews(domains: Domains, analytics: AnalyticsService, clock: Clock): LinkViews {
  function viewOf(link: Link, counted: number | null): LinkView {
    const threat = threatOf(link);
    return {
      code: link.code,
      domain: domains.hostOf(link.domain),
      short_url: domains.shortUrl(link),
      ...editableFieldsOf(link),
      status: statusOf(link, clock()),
      ...(threat && threat.expiresAt > clock() && { advisory: advisoryOf(threat.types) }),
      clicks: counted === null ? null : counted + link.importedClicks,
      owner_id: link.ownerId,
      created_at: toRfc3339(link.createdAt),
      updated_at: toRfc3339(link.updatedAt),
      updated_by: link.updatedBy,
      version: link.version,
    };
  }

  async function totalsOf(links: Link[]): Promise<number[]> {
    try {
      return links.length === 0 ? [] : await analytics.totals({ linkIds: links.map(({ id }) => id) });
    } catch (error) {
      if (error instanceof UnavailableError) return [];
      throw error;
    }
  }

  return {
    viewOf,
    async withClicks(links) {
      const totals = await totalsOf(links);
      return links.map((link, index) => viewOf(link, totals[index] ?? null));
    },
    oneWithClicks: async (link) => viewOf(link, (await totalsOf([link]))[0] ?? null),
  };
}
