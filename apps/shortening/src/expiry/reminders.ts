import { statusOf, type Link, type LinkStore, type LinkSummary } from '@shorthop/links';
import { mayEraseExpired, MINUTE_MS, type Clock } from '@shorthop/platform';
import type { Job } from '../jobs/jobs';
import type { LinkWriter } from '../links/link-writer';
import type { LinkMail } from '../mail/link-mail';
import { recipientKeyOf } from '../mail/unsubscribe-tokens';
import type { OwnerStore } from '../owners/owner-store';
import { noticeOf, type Digest, type ReminderStore } from './reminder-store';
import { nextReminderOf } from '../links/schedule';

const BATCH_SIZE = 200;
const MAX_LINKS_PER_MAIL = 100;
const REMOVAL_BATCH_SIZE = 5000;

export interface ReminderParts {
  store: ReminderStore;
  links: LinkStore;
  owners: OwnerStore;
  writer: LinkWriter;
  linkMail: LinkMail;
  clock: Clock;
}

/** First gathers every link that is due by its recipient, then sends each recipient one digest. */
export function createReminders({ store, links, owners, writer, linkMail, clock }: ReminderParts): Job {
  /** The active and scheduled links, once with each confirmed address that is to be reminded of them. */
  async function addressed(candidates: LinkSummary[]): Promise<{ link: LinkSummary; email: string }[]> {
    const active = candidates.filter(
      (link) => link.expiresAt !== null && ['active', 'scheduled'].includes(statusOf(link, clock())),
    );
    const found = await owners.get([...new Set(active.flatMap(({ ownerId }) => ownerId ?? []))]);
    const emailsOf = new Map(
      found.map(({ id, confirmedEmail, ownerEmails }) => [id, ownerEmails ?? [confirmedEmail]]),
    );
    return active.flatMap((link) => {
      const { ownerId, contact } = link;
      const emails = ownerId === null ? [contact?.confirmed && contact.email] : (emailsOf.get(ownerId) ?? []);
      return emails.flatMap((email) => (email ? { link, email } : []));
    });
  }

  async function gather(due: Link[]): Promise<void> {
    const notices = (await addressed(due)).map(({ link, email }) => noticeOf(link.id, recipientKeyOf(email)));
    await store.addNotices(notices);
    await writer.changeAll(due, null, (link) => ({
      remindAt: link.remindAt === null ? null : nextReminderOf(link, clock()),
    }));
  }

  /** Changes nothing unless the secret has changed, and with it the token that the digest will hold. */
  function withCurrentToken({ contact, manageTokenHash }: Link): Partial<Link> {
    if (!contact || manageTokenHash === null) return {};
    return {
      contact: { ...linkMail.contactFor(contact.email, manageTokenHash), confirmed: contact.confirmed },
    };
  }

  async function send({ recipient, linkIds, count }: Digest, stored: LinkSummary[]): Promise<void> {
    const listed = (await addressed(stored)).filter(({ email }) => recipientKeyOf(email) === recipient);
    if (listed[0] && !(await store.isUnsubscribed(recipient))) {
      // Only anonymous links have a contact. They cannot have rules, so they are small enough to read whole.
      const anonymous = await links.get(listed.flatMap(({ link }) => (link.contact ? link.id : [])));
      await writer.changeAll(
        anonymous.filter((link) => link !== null),
        null,
        withCurrentToken,
      );
      await linkMail.sendDigest(
        listed[0].email,
        listed.map(({ link }) => link),
        count - linkIds.length + listed.length,
      );
    }
    await store.removeNotices(recipient, REMOVAL_BATCH_SIZE);
  }

  return {
    name: 'remind of expiry',
    everyMs: MINUTE_MS,
    isDue: async () =>
      (await links.findDue('remindAt', clock(), 1)).length > 0 || (await store.nextDigest(1)) !== null,
    async step() {
      const due = await links.findDue('remindAt', clock(), BATCH_SIZE);
      const digest = due.length > 0 ? null : await store.nextDigest(MAX_LINKS_PER_MAIL);
      const concerned = digest
        ? (await links.summaries(digest.linkIds)).filter((link) => link !== null)
        : due;
      // Under a clock that is far ahead, links would look expired and lose their reminders unsent.
      if (!mayEraseExpired() && concerned.some((link) => statusOf(link, clock()) === 'expired')) return false;
      await (digest ? send(digest, concerned) : gather(due));
      return true;
    },
  };
}
