import { DAY_MS } from '@shorthop/platform';
import { eventually, userAgents, type Shorthop } from '@shorthop/testing';
import { ask, type Call, type Recording } from './answers';

const PASSWORD = 'correct horse battery';
const ACCOUNTS = ['owner', 'admin', 'suspended', 'leaver'] as const;
type AccountName = (typeof ACCOUNTS)[number];

const VISITORS: Record<string, string>[] = [
  { 'X-Country': 'DE', 'User-Agent': userAgents.iphone, Referer: 'https://news.example/story' },
  { 'X-Country': 'DE', 'User-Agent': userAgents.android },
  { 'X-Country': 'JP', Referer: 'https://blog.example/' },
  { 'X-Country': 'BR', Referer: 'https://news.example/' },
  { 'User-Agent': userAgents.whatsApp },
];

const FIRST_LINKS = [
  { alias: 'Menu', long_url: 'https://example.com/winter', title: 'Crème brûlée', tags: ['food', 'Print'] },
  { alias: 'menu', domain: 'go.example', long_url: 'https://example.com/other-menu', expires_at: null },
  { alias: 'köln-東京', long_url: 'https://de.example.org/wiki/Köln', title: '=1+1, "quoted"' },
  { alias: 'secret', long_url: 'https://example.com/secret', password: 'open sesame' },
  { alias: 'query', long_url: 'https://example.com/?utm_source=poster', forward_query: true },
  { alias: 'write', long_url: 'mailto:desk@example.com' },
  {
    alias: 'ruled',
    long_url: 'https://example.com/unused',
    rules: [{ when: { country: ['DE'], device: ['phone'] }, long_url: 'https://example.com/de' }],
    split: [{ long_url: 'https://example.com/split', weight: 3 }],
  },
  { alias: 'expired', long_url: 'https://example.com/expired', ttl: 200 * 86_400 },
  { alias: 'expiring', long_url: 'https://example.com/expiring', ttl: 420 * 86_400 },
  ...['purged', 'deleted', 'restored', 'blocked', 'reported'].map((alias) => ({
    alias,
    long_url: `https://example.com/${alias}`,
  })),
  { alias: 'overruled', long_url: 'https://listed.example/overruled' },
  { alias: 'listed', long_url: 'https://listed.example/' },
  { long_url: 'https://example.com/reused' },
  { long_url: 'https://example.com/long-code', code_length: 16 },
];

const IMPORTED = `createdAt,shortCode,longUrl,title,tags,visits
2024-08-15T15:03:56-04:00,aB3xZ,https://example.com/a,Café menu,print|food,88
2024-08-16T08:00:00-04:00,Ab3Xz,https://example.com/b,,,0
2024-08-17T08:00:00-04:00,,https://example.com/no-code,,,5
`;

interface Created {
  code: string;
  domain: string;
  manage_token: string;
}

export interface SampleData {
  command(...args: string[]): Promise<void>;
  firstDay(): Promise<void>;
  aYearLater(): Promise<void>;
  today(): Promise<Recording['idempotentCreate']>;
  describe(): Promise<
    Pick<Recording, 'password' | 'apiKey' | 'codes'> & { apiCalls: Call[]; visits: Call[] }
  >;
}

/** Fills a Shorthop with some of everything that it stores, through its public API. */
export function createSampleData(shorthop: Shorthop): SampleData {
  const accounts = {} as Record<AccountName, { id: string; key: string }>;
  const anonymous: Created[] = [];
  let revokedKey = '';

  async function api<T>(bearer: string | undefined, line: string, body?: Call['body']): Promise<T> {
    const [method, path] = line.split(' ') as [Call['method'], string];
    const headers = typeof body === 'string' ? { 'Content-Type': 'text/csv' } : undefined;
    const answer = await ask(shorthop.url, { method, path: `/api/v1${path}`, bearer, headers, body });
    if (answer.status >= 300) throw new Error(`${line}: ${JSON.stringify(answer)}`);
    return answer.body as T;
  }
  const owner = <T>(line: string, body?: Call['body']): Promise<T> => api(accounts.owner.key, line, body);
  const admin = <T>(line: string): Promise<T> => api(accounts.admin.key, line);

  async function command(...args: string[]): Promise<void> {
    const { code, stderr } = await shorthop.command(args);
    if (code !== 0) throw new Error(stderr);
  }

  const mailedToken = (page: string): Promise<string> =>
    eventually(async () => {
      const texts = (await shorthop.mailsTo('owner@example.com')).map(({ text }) => text).join('\n');
      const token = new RegExp(`/app/${page}#token=(\\S+)`).exec(texts)?.[1];
      if (!token) throw new Error(`No mail leads to the ${page} page.`);
      return token;
    }, 90_000);

  async function visitSome(): Promise<void> {
    for (const headers of VISITORS) {
      for (const code of ['menu', 'ruled', 'purged', 'deleted', 'expired', anonymous[0]?.code]) {
        await ask(shorthop.url, { path: `/${String(code)}`, headers });
      }
    }
    await ask(shorthop.url, { path: '/menu', headers: { Host: 'go.example' } });
  }

  async function firstDay(): Promise<void> {
    for (const name of ACCOUNTS) {
      const login = { email: `${name}@example.com`, password: PASSWORD };
      await api(undefined, 'post /auth/sign-up', { firstname: 'Test', lastname: name, ...login });
      const { id, jwt } = await api<{ id: string; jwt: string }>(undefined, 'post /auth/sign-in', login);
      const { key } = await api<{ key: string }>(jwt, 'post /api-keys', { name: 'scripts' });
      accounts[name] = { id, key };
      await api(key, 'post /links', { alias: `by-${name}`, long_url: `https://example.com/${name}` });
    }
    await command('users', 'set', 'admin@example.com', '--role', 'admin');
    await command('users', 'set', 'owner@example.com', '--plan', 'premium');
    await api(undefined, 'post /auth/verify-email', { token: await mailedToken('confirm') });
    const revoked = await owner<{ id: string; key: string }>('post /api-keys', { name: 'revoked' });
    await owner(`delete /api-keys/${revoked.id}`);
    revokedKey = revoked.key;

    for (const link of FIRST_LINKS) await owner('post /links', link);
    for (const more of [{ email: 'visitor@example.com' }, { ttl: 3600 }]) {
      anonymous.push(await api(undefined, 'post /links', { long_url: 'https://example.com/anon', ...more }));
    }
    await visitSome();
    await owner('delete /links/purged');
  }

  async function aYearLater(): Promise<void> {
    await owner('patch /links/menu', { long_url: 'https://example.com/spring', tags: ['food', 'spring'] });
    await owner('post /imports', IMPORTED);
    await api(accounts.leaver.key, 'delete /users/me', { password: PASSWORD });
    await visitSome();
  }

  async function today(): Promise<Recording['idempotentCreate']> {
    await visitSome();
    await owner('patch /links/menu', { title: 'Spring lunch menu' });
    await api(undefined, 'post /reminders/unsubscribe', { token: await mailedToken('unsubscribe') });
    await owner('delete /links/deleted');
    await owner('delete /links/restored');
    await owner('post /links/restored/restore');
    await api(undefined, 'post /reports', { short_url: 'http://localhost:8080/reported', reason: 'Spam' });
    await admin('post /admin/links/blocked/block');
    await admin('delete /admin/links/overruled/block');
    await admin(`post /admin/users/${accounts.suspended.id}/suspend`);
    const call: Call = {
      method: 'post',
      path: '/api/v1/links',
      bearer: accounts.owner.key,
      headers: { 'Idempotency-Key': 'once' },
      body: { long_url: 'https://example.com/once', title: 'Once' },
    };
    return { call, answer: await ask(shorthop.url, call) };
  }

  async function describe(): ReturnType<SampleData['describe']> {
    const { links } = await owner<{ links: Created[] }>('get /links');
    const day = (daysAgo: number): string =>
      new Date(Date.now() - daysAgo * DAY_MS).toISOString().slice(0, 10);
    const ranges = [
      `from=${day(402)}&to=${day(398)}&tz=Asia/Kathmandu`,
      `from=${day(42)}&to=${day(-2)}`,
      `from=${day(1)}&to=${day(-1)}&interval=hour&tz=America/New_York`,
    ];
    const reads = (bearer: string | undefined, paths: string[]): Call[] =>
      paths.map((path) => ({ path: `/api/v1${path}`, bearer }));
    const named = [...links, ...['purged', 'deleted'].map((code) => ({ code, domain: 'localhost:8080' }))];
    const visit = (code: string, headers?: Call['headers']): Call => ({
      path: `/${encodeURI(code)}`,
      headers,
    });

    const apiCalls = [
      ...reads(accounts.owner.key, [
        ...['/users/me', '/api-keys', '/exports', '/links', '/links?tag=food', '/links?q=spring'],
        ...['active', 'expired', 'deleted', 'blocked'].map((status) => `/links?status=${status}`),
        '/links?long_url=https://example.com/reused',
        ...named.flatMap(({ code, domain }) =>
          ['', '/history'].map((part) => `/links/${encodeURIComponent(code)}${part}?domain=${domain}`),
        ),
        ...['/stats', '/links/menu/stats', '/links/ruled/stats'].flatMap((path) =>
          ranges.map((range) => `${path}?${range}`),
        ),
      ]),
      ...anonymous.flatMap(({ code, manage_token }) =>
        reads(manage_token, [`/links/${code}`, `/links/${code}/stats?${String(ranges[0])}`]),
      ),
      ...reads(accounts.admin.key, ['/admin/reports', '/admin/actions', '/admin/links?host=example.org']),
      ...[revokedKey, accounts.suspended.key, accounts.leaver.key].flatMap((key) =>
        reads(key, ['/users/me']),
      ),
    ];
    const visits = [
      ...named.map(({ code, domain }) => visit(code, { Host: domain })),
      ...['by-suspended', 'by-leaver', 'query?a=1', ...anonymous.map(({ code }) => code)].map((code) =>
        visit(code),
      ),
      visit('ruled', VISITORS[0]),
    ];
    const codes = [...links, ...anonymous].map(({ code }) => code);
    return { apiCalls, visits, codes, password: PASSWORD, apiKey: accounts.owner.key };
  }

  return { command, firstDay, aYearLater, today, describe };
}
