import { createHash } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { html, Html } from './html';
import { style } from './style';

export interface Page {
  status: number;
  eyebrow: string;
  title: string;
  content: Html;
  /** Browsers hold the redirects that follow a post to `form-action` too, and a destination can be anywhere. */
  postsForm?: boolean;
}

const styleElement = new Html(`<style>${style}</style>`);
const styleHash = createHash('sha256').update(style).digest('base64');
const POLICY = `default-src 'none'; style-src 'sha256-${styleHash}'; img-src 'self'; base-uri 'none'; frame-ancestors 'none'`;

export function sendPage(response: ServerResponse, homeUrl: string, page: Page): void {
  const { markup } = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="robots" content="noindex" />
        <title>${page.title} · Shorthop</title>
        ${styleElement}
      </head>
      <body>
        <main>
          <p class="eyebrow">${page.eyebrow}</p>
          <h1>${page.title}</h1>
          ${page.content}
        </main>
        <footer>Short links by <a href="${homeUrl}">Shorthop</a></footer>
      </body>
    </html>`;
  response.writeHead(page.status, {
    'Content-Type': 'text/html; charset=utf-8',
    'Content-Length': Buffer.byteLength(markup),
    'Cache-Control': 'no-store',
    'Content-Security-Policy': page.postsForm ? POLICY : `${POLICY}; form-action 'none'`,
    'Referrer-Policy': 'no-referrer',
    'X-Content-Type-Options': 'nosniff',
  });
  response.end(markup);
}
