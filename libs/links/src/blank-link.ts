import type { Link } from './link';
import { aliasId, exactId } from './link-id';
import { unpackLink } from './link-record';

export type LinkIdentity = Pick<Link, 'domain' | 'code' | 'isAlias' | 'ownerId' | 'createdAt'>;

/** A first version with nothing set. The writer fills in the schedule and the marks of the write. */
export function blankLink({ domain, code, isAlias, ownerId, createdAt }: LinkIdentity): Link {
  const id = isAlias ? aliasId(domain, code) : exactId(domain, code);
  return unpackLink({
    id,
    domain,
    code,
    isAlias,
    ownerId,
    createdAt,
    updatedAt: createdAt,
    writeId: '',
    writtenAt: 0,
  });
}
