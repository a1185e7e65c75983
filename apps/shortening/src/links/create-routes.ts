import { newLinkSchema, operations, type BulkResult, type LinkView } from '@shorthop/contracts';
import { parseInput, route, toProblem } from '@shorthop/http';
import { shareCpu } from '@shorthop/platform';
import type { Router } from 'express';
import pLimit from 'p-limit';
import type { LinkContext } from './context';
import { createLink, workspaceToCreateIn, type Created } from './create-link';
import { etagOf, type LinkViews } from './link-view';

const BULK_CONCURRENCY = 50;

export function serveCreates(router: Router, context: LinkContext, views: LinkViews): void {
  const viewOf = async ({ link, reused }: Created): Promise<LinkView> =>
    reused ? views.oneWithClicks(link) : views.viewOf(link, 0);

  route(router, operations.createLink, async ({ body, caller, headers, query }) => {
    const created = await createLink(context, caller, body, headers['idempotency-key'], query.workspace);
    return {
      status: !created.visible ? 202 : created.reused ? 200 : 201,
      body: { ...(await viewOf(created)), manage_token: created.manageToken },
      headers: { ETag: etagOf(created.link) },
    };
  });

  route(router, operations.createLinks, async ({ body, caller, headers, query }) => {
    // Refuses the call as a whole, and not each link.
    workspaceToCreateIn(caller, query.workspace);
    const key = headers['idempotency-key'];
    const outcomes = await pLimit(BULK_CONCURRENCY).map(body.links, async (input, index) => {
      try {
        const link = await shareCpu(() => parseInput(newLinkSchema, input, 'link'));
        const created = await createLink(context, caller, link, key && `${key}\n${index}`, query.workspace);
        return { result: { link: await viewOf(created) }, visible: created.visible };
      } catch (error) {
        return { result: { error: toProblem(error).toDocument() }, visible: true };
      }
    });
    const results = outcomes.map(({ result }): BulkResult => result);
    return { status: outcomes.every(({ visible }) => visible) ? 200 : 202, body: { results } };
  });
}
