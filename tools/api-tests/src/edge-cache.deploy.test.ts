import { mkdtempSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, freePort, startShorthop, userAgents } from '@shorthop/testing';
import supertest from 'supertest';

const folder = mkdtempSync(join(tmpdir(), 'shorthop-nginx-'));
let shorthop;
let owner;
let nginx;
let edge;

/** A cache that leaves the query out of its key, as some CDNs do. */
const configFor = (port) => `
daemon off; master_process off; pid nginx.pid; events {}
http {
  access_log off;
  ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`).join(' ')}
  proxy_cache_path cache keys_zone=edge:1m;
  server {
    listen 127.0.0.1:${port};
    location / {
      proxy_pass ${shorthop.url};
      proxy_cache edge;
      proxy_cache_key $uri;
      proxy_buffer_size 32k;
      proxy_buffers 4 32k;
      add_header X-Cache $upstream_cache_status always;
    }
  }
}`;

const create = async (link) =>
  (await owner.post('/links', { long_url: 'https://example.com/old', ...link }).expect(201)).body;

beforeAll(async () => {
  shorthop = await startShorthop({ settings: { EDGE_CACHE_SECONDS: '600' } });
  owner = await shorthop.account();
  const port = await freePort();
  writeFileSync(join(folder, 'nginx.conf'), configFor(port));
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  nginx = spawn('nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { env, stdio: 'inherit' });
  await once(nginx, 'spawn');
  edge = supertest(`http://127.0.0.1:${port}`);
  await eventually(() => edge.get('/api/health').expect(200));
});

afterAll(async () => {
  if (nginx.kill()) await once(nginx, 'exit');
  await shorthop.stop();
  await rm(folder, { recursive: true });
});

test('the edge keeps a plain redirect, browsers do not, and what it answers is not counted', async () => {
  const longUrl = `https://example.com/${'x'.repeat(8172)}`;
  const { code } = await create({ long_url: longUrl });
  const visit = () => edge.get(`/${code}`).set('User-Agent', userAgents.desktop).expect('Location', longUrl);
  await visit().expect('X-Cache', 'MISS').expect('Cache-Control', 'public, max-age=0, s-maxage=600');
  await owner.patch(`/links/${code}`, { long_url: 'https://example.com/new' }).expect(200);
  await visit().expect('X-Cache', 'HIT');
  await eventually(async () => expect((await owner.get(`/links/${code}`)).body.clicks).toBe(1));
});

test('it never answers past the expiry', async () => {
  const { code, expires_at } = await create({ ttl: 9 });
  await edge.get(`/${code}`).expect(302);
  await edge.get(`/${code}`).expect(302).expect('X-Cache', 'HIT');
  await sleep(Date.parse(expires_at) - Date.now() + 1);
  await edge.get(`/${code}`).expect(410);
});

test.each([
  { rules: [{ when: { system: ['iOS'] }, long_url: 'https://example.com/ios' }] },
  { split: ['a', 'b'].map((name) => ({ long_url: `https://example.com/${name}`, weight: 1 })) },
  { forward_query: true },
  { password: 'sesame' },
])('it keeps nothing that depends on the visitor: %j', async (options) => {
  const { code } = await create(options);
  await edge
    .post(`/${code}`)
    .type('form')
    .send({ password: 'sesame' })
    .expect(303)
    .expect('Cache-Control', 'no-store');
  for (let visit = 0; visit < 2; visit += 1) {
    await edge.get(`/${code}`).expect('Cache-Control', 'no-store').expect('X-Cache', 'MISS');
  }
});

test('it keeps no refusal or preview', async () => {
  await edge.get('/later').expect(404);
  await create({ alias: 'later' });
  await edge.get('/later').expect(302);
  await edge.get('/later+').expect(200).expect('Cache-Control', 'no-store');
});
