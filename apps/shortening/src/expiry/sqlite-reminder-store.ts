import { migrate, reportingOutages, selectRecords, type Database } from '@shorthop/platform/sqlite';
import { linkIdOf, type Notice, type ReminderStore } from './reminder-store';

const RECORD = "record TEXT NOT NULL, id TEXT NOT NULL UNIQUE AS (record ->> 'id')";

export function sqliteReminderStore(database: Database): ReminderStore {
  migrate(database, {
    name: 'reminders',
    minCompatibleVersion: 1,
    migrations: [
      `CREATE TABLE notices (${RECORD}, recipient TEXT NOT NULL AS (record ->> 'recipient')) STRICT;
       CREATE INDEX notices_by_recipient ON notices (recipient, id);
       CREATE TABLE unsubscriptions (${RECORD}) STRICT;`,
    ],
  });
  const add = database.prepare('REPLACE INTO notices (record) SELECT value FROM json_each(?)');
  const ofFirstRecipient = selectRecords<Notice>(
    database,
    'notices',
    'recipient = (SELECT min(recipient) FROM notices) ORDER BY id LIMIT ?',
  );
  const count = database.prepare('SELECT count(*) FROM notices WHERE recipient = ?').pluck();
  const remove = database.prepare('DELETE FROM notices WHERE recipient = ? LIMIT ?');
  const unsubscribe = database.prepare("REPLACE INTO unsubscriptions (record) VALUES (json_object('id', ?))");
  const resubscribe = database.prepare('DELETE FROM unsubscriptions WHERE id = ?');
  const unsubscription = database.prepare('SELECT 1 FROM unsubscriptions WHERE id = ?');

  return reportingOutages<ReminderStore>({
    async addNotices(notices) {
      add.run(JSON.stringify(notices));
    },
    async nextDigest(maxLinks) {
      const notices = ofFirstRecipient(maxLinks);
      const recipient = notices[0]?.recipient;
      if (recipient === undefined) return null;
      return { recipient, linkIds: notices.map(linkIdOf), count: count.get(recipient) as number };
    },
    async removeNotices(recipient, limit) {
      remove.run(recipient, limit);
    },
    async setUnsubscribed(recipient, isUnsubscribed) {
      (isUnsubscribed ? unsubscribe : resubscribe).run(recipient);
    },
    isUnsubscribed: async (recipient) => unsubscription.get(recipient) !== undefined,
  });
}
