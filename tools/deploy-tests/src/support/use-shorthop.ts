import assert from 'node:assert/strict';
import { freePort, LOOPBACK, type Command, type ServerProcess, type Site } from '@shorthop/cluster';
import { apiClient, eventually, userAgents } from '@shorthop/testing';
import supertest from 'supertest';
import { run, type Environment } from './programs';

const account = { email: 'owner@example.com', password: 'correct horse battery' };

export interface Running extends ServerProcess {
  url: string;
}

/** Starts a server on loopback, and waits until it is ready. */
export async function serve(site: Site, command: Command, env: Environment): Promise<Running> {
  const port = String(await freePort());
  const url = `http://${LOOPBACK}:${port}`;
  const server = site.define(site.folder('shorthop'), {
    command,
    env: { ...env, SHORTHOP_HOST: LOOPBACK, SHORTHOP_PORT: port },
    check: () => supertest(url).get('/api/health').expect(200),
  });
  await server.start();
  return Object.assign(server, { url });
}

/** What a new operator does first: adds an account, shortens, visits, reads the count and opens the web app. */
export async function useShorthop(url: string, shorthop: Command, env: Environment): Promise<void> {
  await run([...shorthop, 'users', 'add', account.email], { env, input: account.password });
  const signedIn = await eventually(() => apiClient(url).post('/auth/sign-in', account).expect(200));
  const owner = apiClient(url, (signedIn.body as { jwt: string }).jwt);

  const longUrl = 'https://example.com/menu';
  const created = await eventually(() => owner.post('/links', { long_url: longUrl }).expect(201));
  const { code } = created.body as { code: string };
  const visit = supertest(url).get(`/${code}`).set('User-Agent', userAgents.desktop);
  await visit.set('X-Forwarded-For', '8.8.8.8').expect(302).expect('Location', longUrl);
  await eventually(async () => {
    assert.equal(((await owner.get(`/links/${code}`).expect(200)).body as { clicks: number }).clicks, 1);
  }, 90_000);
  // The country shows that the database of addresses was installed, and the proxy believed.
  assert.match((await owner.get(`/links/${code}/stats`).expect(200)).text, /"US"/);

  const page = await supertest(url).get('/').accept('html').expect(200);
  const script = /src="(\/app\/assets\/[^"]+\.js)"/.exec(page.text)?.[1];
  assert(script, 'the home page names no script');
  await supertest(url)
    .get(script)
    .expect(200)
    .expect('Content-Type', /javascript/);
}
