import { join } from 'node:path';
import { Problem } from '@shorthop/contracts';
import type { RequestHandler, Router } from 'express';
import precompressed from 'express-static-gzip';

const ASSETS = '/app/assets';
const ASSET_FILES = `${ASSETS}{/*file}`;

// Short links stay open to crawlers, which need to follow one to show its preview.
const ROBOTS = 'User-agent: *\nDisallow: /api/\nDisallow: /app/\n';

const APP_PATHS = ['/', '/app{/*page}'];
export const PAGE_PATHS = [...APP_PATHS, '/robots.txt', '/favicon.ico'];

export function serveWebApp(router: Router, webRoot: string): void {
  const sendFile =
    (name: string, cacheControl: string): RequestHandler =>
    (_request, response, next) => {
      response.sendFile(
        name,
        { root: webRoot, headers: { 'Cache-Control': cacheControl } },
        (error?: NodeJS.ErrnoException) => {
          if (error)
            next(
              error.code === 'ENOENT'
                ? new Problem('not_found', 'The web app is not part of this build.')
                : error,
            );
        },
      );
    };

  // Matching a route decodes the path, so broken percent-encoding gets our error and not the file server's.
  router.all(ASSET_FILES, (_request, _response, next) => next());
  router.use(
    ASSETS,
    precompressed(join(webRoot, ASSETS), {
      enableBrotli: true,
      orderPreference: ['br'],
      index: false,
      serveStatic: { immutable: true, maxAge: '1y', redirect: false },
    }),
  );
  // A request for an older release's script must get 404, not the app's HTML.
  router.get(ASSET_FILES, () => {
    throw new Problem('not_found', 'There is no such file. Reload the page.');
  });
  router.get(APP_PATHS, sendFile('index.html', 'no-cache'));
  router.get('/favicon.ico', sendFile('favicon.ico', 'public, max-age=86400'));
  router.get('/robots.txt', (_request, response) => void response.type('text').send(ROBOTS));
}
