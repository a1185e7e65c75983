import type { Mail } from '@shorthop/mail';
import { toRfc3339 } from '@shorthop/platform';

type Words = Pick<Mail, 'subject' | 'text'>;

export interface ListedLink {
  /** Null where somebody typed the code, or it is a secret. */
  shortUrl: string | null;
  expiresAt: number;
  /** Null for an account's link. */
  manageUrl: string | null;
}

const dayOf = (time: number): string => toRfc3339(time).slice(0, 10);
const paragraphs = (...parts: (string | false)[]): string => `${parts.filter(Boolean).join('\n\n')}\n`;

/** Anyone can have this sent to any address, so it holds nothing of theirs: not even the short URL, which leads to their page. */
export function managementWords(manageUrl: string): Words {
  return {
    subject: 'Manage your short link',
    text: paragraphs(
      'This address was given when a short link was made with Shorthop.\nTo see its clicks, extend it or delete it, open:',
      manageUrl,
      'Keep this mail private: anyone with that link can do the same.\n' +
        'Once you have opened it, you are also reminded before a long-lived\nshort link expires.',
      'If this was not you, ignore this mail.',
    ),
  };
}

/** `total` counts the links that are not listed too. */
export function digestWords(
  links: ListedLink[],
  total: number,
  urls: { ownLinks: string; unsubscribe: string },
): Words {
  const lines = links
    .toSorted((a, b) => a.expiresAt - b.expiresAt)
    .map(({ shortUrl, expiresAt, manageUrl }) => {
      const line = `${dayOf(expiresAt)}  ${shortUrl ?? 'a link with a custom or secret code'}`;
      return manageUrl === null ? line : `${line}\n  Extend it: ${manageUrl}`;
    });
  if (total > links.length) lines.push(`and ${total - links.length} more`);
  const subject = total === 1 ? 'Your short link expires soon' : `${total} of your short links expire soon`;
  return {
    subject,
    text: paragraphs(
      `${subject}. An expired link stops redirecting.\nDates are in UTC.`,
      lines.join('\n'),
      links.some(({ manageUrl }) => manageUrl === null) &&
        `To extend a link, open its workspace at:\n${urls.ownLinks}`,
      `To get no more of these reminders, open:\n${urls.unsubscribe}`,
    ),
  };
}
