import { groupReferrers, hostsOf, REFERRER_GROUPS, referrerName } from './referrers';

test('hosts of one site add up under its name, which can then overtake another', () => {
  const counts = {
    'news.example': 5,
    'l.facebook.com': 3,
    'm.facebook.com': 2,
    'com.google.android.gm': 2,
    'lm.facebook.com': 1,
    'facebook.com.example': 1,
    other: 40,
  };
  const rows = groupReferrers(Object.entries(counts).map(([name, clicks]) => ({ name, clicks })));
  expect(rows.map(({ name, clicks }) => `${name} ${clicks}`)).toEqual([
    'Facebook 6',
    'news.example 5',
    'Gmail 2',
    'facebook.com.example 1',
    'other 40',
  ]);
});

test.each([...REFERRER_GROUPS.keys()])('a filter by %s asks for exactly the hosts in its row', (group) => {
  expect(new Set(hostsOf(group).map(referrerName))).toEqual(new Set([group]));
  expect(hostsOf(group).length).toBeLessThanOrEqual(50);
  expect(group).not.toBe(group.toLowerCase());
});
