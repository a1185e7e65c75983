import { destinationsOf, isForwarding, type Link } from '@shorthop/links';
import type { LinkContext } from './context';

/** Throws an `unsafe_url` problem if the link can lead to a listed page, or says when to check it again. */
export async function screenLink(
  context: LinkContext,
  link: Link,
  checkToken?: string,
): Promise<Pick<Link, 'recheckAt'>> {
  const screened = await context.screen(destinationsOf(link), checkToken);
  if (isForwarding(link)) (await context.forwardingCheck())(link);
  return screened;
}
