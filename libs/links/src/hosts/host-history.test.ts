import fc from 'fast-check';
import { createDomains } from '../domains';
import { NO_HISTORY, withHosts } from './host-history';

const HOSTS = ['a.test', 'b.test', 'c.test', 'd.test'];

test('whatever the settings become, a host that had links answers with those or with none', () => {
  const starts = fc.array(fc.shuffledSubarray(HOSTS, { minLength: 1 }), { minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(starts, (settings) => {
      let history = NO_HISTORY;
      const own = new Map();
      for (const [first, ...further] of settings) {
        const domains = createDomains(`https://${first}`, further, history);
        history = withHosts(history, domains.hosts);
        for (const host of domains.hosts) {
          if (!own.has(host)) own.set(host, domains.find(host));
          expect(domains.visitedAt(host)).toBe(own.get(host));
        }
        const inUse = [...own.values()];
        for (const [host, domain] of own) {
          if (domains.visitedAt(host) !== domain) expect(inUse).not.toContain(domains.visitedAt(host));
        }
        expect(domains.hostOf(domains.defaultDomain())).toBe(first);
      }
    }),
    { seed: 15 },
  );
});

test('a swap keeps each host its links when only PUBLIC_URL names a port', () => {
  const history = withHosts(NO_HISTORY, ['a.test:8080', 'b.test']);
  const swapped = createDomains('http://b.test:8080', ['a.test'], history);
  expect(['a.test:8080', 'a.test', 'B.test:8080'].map(swapped.visitedAt)).toEqual(['', '', 'b.test']);
});

test('the old address of a renamed domain may be a destination', () => {
  const renamed = createDomains('https://sho.test', [], withHosts(NO_HISTORY, ['company.test']));
  expect(renamed.owns(new URL('https://company.test/about'))).toBe(false);
});
