import { createDomains } from '@shorthop/links';
import { createMailer, type Mail, type Mailer } from '@shorthop/mail';
import { DAY_MS, hashToken } from '@shorthop/platform';
import { eventually } from '@shorthop/testing';
import { createRig, START, type OpenStorage, type Rig } from '../jobs/rig.contract';
import { createLinkMail } from '../mail/link-mail';
import { createUnsubscribeTokens } from '../mail/unsubscribe-tokens';
import { createReminders } from './reminders';

const publicUrl = 'https://short.example';
const secret = 'a secret';
const EXPIRY = START + 90 * DAY_MS;

export function describeReminders(open: OpenStorage) {
  let rig: Rig;
  let mailer: Mailer;
  let inbox: Mail[];
  const unsubscribeTokens = createUnsubscribeTokens(secret, publicUrl);
  const domains = createDomains(publicUrl, []);
  const linkMailUnder = (secret: string) =>
    createLinkMail({ mailer, unsubscribeTokens, domains, publicUrl, secret, clock: rig.parts.clock });
  const jobUnder = (secret: string) =>
    createReminders({
      ...rig.parts,
      store: rig.stores.reminders,
      owners: rig.stores.owners,
      linkMail: linkMailUnder(secret),
    });

  beforeEach(async () => {
    rig = await createRig(open);
    inbox = [];
    const delivery = async ({ mail }) => (inbox.push(mail), 'sent' as const);
    mailer = createMailer({ outbox: rig.stores.outbox, delivery, clock: rig.parts.clock });
    const owner = { revision: 1, standing: 'active', sweep: null, version: 1 } as const;
    await rig.stores.owners.save({ ...owner, id: 'ada', confirmedEmail: 'ada@example.com' });
    await rig.stores.owners.save({ ...owner, id: 'unconfirmed', confirmedEmail: null });
  });

  afterEach(() => mailer.stop());

  /** The mail that two instances send at that time. */
  async function mailAt(time: number, job = jobUnder(secret)) {
    rig.time.now = time;
    await Promise.all([rig.run(job), rig.run(job)]);
    await eventually(async () => expect(await rig.stores.outbox.depth()).toBe(0));
    return inbox.splice(0);
  }

  function anonymous(email: string, confirmed: boolean) {
    const contact = { ...linkMailUnder(secret).contactFor(email, email), confirmed };
    return rig.add({ expiresAt: EXPIRY, manageTokenHash: email, contact });
  }

  it("reminds each of a workspace's owners, in one digest with their own links", async () => {
    const ownerEmails = ['ada@example.com', 'bob@example.com'];
    const team = { id: 'team', revision: 1, standing: 'active', confirmedEmail: null, sweep: null } as const;
    await rig.stores.owners.save({ ...team, ownerEmails, version: 1 });
    for (const ownerId of ['ada', 'team']) await rig.add({ ownerId, expiresAt: EXPIRY });
    const mails = await mailAt(EXPIRY - 30 * DAY_MS);
    expect(mails.map(({ to, subject }) => `${to}: ${subject}`).sort()).toEqual([
      'ada@example.com: 2 of your short links expire soon',
      'bob@example.com: Your short link expires soon',
    ]);
  });

  it("does not read a digest's links with their rules, which can be large", async () => {
    await rig.addMany(3, { ownerId: 'ada', expiresAt: EXPIRY });
    const get = jest.fn(rig.stores.links.get);
    rig.parts.links = { ...rig.stores.links, get };
    expect(await mailAt(EXPIRY - 30 * DAY_MS)).toMatchObject([
      { subject: '3 of your short links expire soon' },
    ]);
    expect(get.mock.calls.flat(2)).toEqual([]);
  });

  it("sends one digest 30 days and one 7 days before a day's links expire", async () => {
    await rig.addMany(249, { ownerId: 'ada', expiresAt: EXPIRY });
    await rig.add({ ownerId: 'ada', expiresAt: EXPIRY + DAY_MS / 4 });
    const counts = [];
    for (const days of [31, 30, 29.9, 29, 8, 7, 6, 1, -1]) {
      const mails = await mailAt(EXPIRY - days * DAY_MS);
      counts.push(mails.length);
      for (const mail of mails) {
        expect(mail).toMatchObject({ to: 'ada@example.com', subject: '250 of your short links expire soon' });
        expect(mail.text).toMatch(
          /2031-04-01 {2}https:\/\/short\.example\/\w{8}\nand 150 more\n.*\/app\/links\n/s,
        );
      }
    }
    expect(counts).toEqual([0, 1, 0, 0, 0, 1, 0, 0, 0]);
  });

  it('says nothing of links that are short-lived, gone or without a confirmed address', async () => {
    await rig.add({ ownerId: 'ada', createdAt: EXPIRY - 59 * DAY_MS, expiresAt: EXPIRY });
    await rig.add({ ownerId: 'ada', expiresAt: EXPIRY, deletedAt: START });
    await rig.add({ ownerId: 'ada', expiresAt: EXPIRY, blockedAt: { admin: START } });
    await rig.add({ ownerId: 'unconfirmed', expiresAt: EXPIRY });
    await rig.add({ ownerId: 'unknown', expiresAt: EXPIRY });
    await anonymous('stranger@example.com', false);
    expect(await mailAt(EXPIRY - 30 * DAY_MS)).toEqual([]);
    expect(await mailAt(EXPIRY - 7 * DAY_MS)).toEqual([]);
  });

  it('holds no text that was typed, and no secret code', async () => {
    const typed = {
      ownerId: 'ada',
      expiresAt: EXPIRY,
      longUrl: 'https://typed.example/',
      title: 'typed',
      tags: ['typed'],
    };
    await rig.add({ ...typed, code: 'typed123', isAlias: true });
    await rig.add({ ...typed, code: 'typed456', isImportedCode: true });
    await rig.add({ ...typed, code: 'typed67890123456' });
    const mails = await mailAt(EXPIRY - 30 * DAY_MS);
    expect(mails).toMatchObject([{ subject: '3 of your short links expire soon' }]);
    expect(JSON.stringify(mails)).not.toContain('typed');
  });

  it.each([secret, 'a new secret'])(
    'gives an anonymous link a token that works, under %s',
    async (current) => {
      const link = await anonymous('bob@example.com', true);
      const [mail] = await mailAt(EXPIRY - 30 * DAY_MS, jobUnder(current));
      const token = new RegExp(`/app/manage/${link.code}#token=(\\S+)`).exec(mail.text)[1];

      expect((await rig.reread(link)).contact).toMatchObject({
        tokenHash: hashToken(token),
        confirmed: true,
      });
      expect(hashToken(token) === link.contact.tokenHash).toBe(current === secret);
    },
  );

  it('starts again from the new date when a link is extended', async () => {
    const link = await rig.add({ ownerId: 'ada', expiresAt: EXPIRY });
    await mailAt(EXPIRY - 30 * DAY_MS);
    await rig.parts.writer.change(link, null, () => ({ expiresAt: EXPIRY + 100 * DAY_MS }));
    expect(await mailAt(EXPIRY - 7 * DAY_MS)).toEqual([]);
    expect(await mailAt(EXPIRY + 70 * DAY_MS)).toHaveLength(1);
  });

  it('sends one digest, not two, after an outage that spans both dates', async () => {
    await rig.add({ ownerId: 'ada', expiresAt: EXPIRY });
    expect(await mailAt(EXPIRY - 3 * DAY_MS)).toHaveLength(1);
    expect(await mailAt(EXPIRY - 2 * DAY_MS)).toEqual([]);
  });

  it('sends a digest once although it crashes before and after sending', async () => {
    await rig.add({ ownerId: 'ada', expiresAt: EXPIRY });
    jest.spyOn(rig.stores.links, 'replace').mockRejectedValueOnce(new Error('crash'));
    jest.spyOn(rig.stores.reminders, 'removeNotices').mockRejectedValueOnce(new Error('crash'));
    rig.time.now = EXPIRY - 30 * DAY_MS;
    await expect(rig.run(jobUnder(secret))).rejects.toThrow('crash');
    await expect(rig.run(jobUnder(secret))).rejects.toThrow('crash');
    expect(await mailAt(rig.time.now)).toMatchObject([{ subject: 'Your short link expires soon' }]);
  });

  it('stops for the address that unsubscribes, and for no other', async () => {
    await rig.add({ ownerId: 'ada', expiresAt: EXPIRY });
    await anonymous('bob@example.com', true);
    const mail = (await mailAt(EXPIRY - 30 * DAY_MS)).find(({ to }) => to === 'ada@example.com');
    const token = new URL(mail.unsubscribeUrl).searchParams.get('token');
    expect(mail.text).toContain(`/app/unsubscribe#token=${token}\n`);

    await rig.stores.reminders.setUnsubscribed(unsubscribeTokens.recipientOf(token), true);
    expect(await mailAt(EXPIRY - 7 * DAY_MS)).toMatchObject([{ to: 'bob@example.com' }]);
  });
}
