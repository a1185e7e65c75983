import { operations } from '@shorthop/contracts';
import { route, type Answer } from '@shorthop/http';
import type { Router } from 'express';
import type { LinkEditor } from './link-editor';
import type { LinkFinder } from './link-finder';
import { etagOf, type LinkViews } from './link-view';

export function serveEdits(router: Router, finder: LinkFinder, editor: LinkEditor, views: LinkViews): void {
  async function answer(write: ReturnType<LinkEditor['edit']>): Promise<Answer<typeof operations.editLink>> {
    const { link, visible } = await write;
    return {
      status: visible ? 200 : 202,
      body: await views.oneWithClicks(link),
      headers: { ETag: etagOf(link) },
    };
  }

  route(router, operations.editLink, async (call) =>
    answer(editor.edit(await finder.toChange(call), call.body, call.caller, call.headers['if-match'])),
  );

  route(router, operations.restoreLink, async (call) =>
    answer(editor.restore(await finder.toChange(call), call.caller)),
  );

  route(router, operations.deleteLink, async (call) => {
    const { visible } = await editor.delete(
      await finder.toChange(call),
      call.caller,
      call.headers['if-match'],
    );
    return { status: visible ? 204 : 202 };
  });
}
