import { openDatabase } from './database';
import { migrate } from './migrations';

const first = 'CREATE TABLE notes (text TEXT)';
const second = 'ALTER TABLE notes ADD COLUMN stars INTEGER DEFAULT 0';

function databaseWithNote() {
  const database = openDatabase(':memory:');
  migrate(database, { name: 'notes', migrations: [first], minCompatibleVersion: 1 });
  database.exec("INSERT INTO notes VALUES ('kept')");
  return database;
}

test('an upgrade keeps the data, and the release before can still open it', () => {
  const database = databaseWithNote();
  migrate(database, { name: 'notes', migrations: [first, second], minCompatibleVersion: 1 });
  migrate(database, { name: 'notes', migrations: [first], minCompatibleVersion: 1 });
  migrate(database, { name: 'notes', migrations: [first, second], minCompatibleVersion: 1 });
  expect(database.prepare('SELECT * FROM notes').all()).toEqual([{ text: 'kept', stars: 0 }]);
});

test('a release too old for the format refuses it', () => {
  const database = databaseWithNote();
  migrate(database, { name: 'notes', migrations: [first, second], minCompatibleVersion: 2 });
  expect(() => migrate(database, { name: 'notes', migrations: [first], minCompatibleVersion: 1 })).toThrow(
    /newer Shorthop/,
  );
});

test('a failed upgrade changes nothing', () => {
  const database = databaseWithNote();
  expect(() =>
    migrate(database, { name: 'notes', migrations: [first, second, 'NONSENSE'], minCompatibleVersion: 1 }),
  ).toThrow();
  expect(database.prepare('SELECT * FROM notes').all()).toEqual([{ text: 'kept' }]);
});
