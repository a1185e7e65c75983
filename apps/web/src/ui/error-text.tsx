import type { Advisory } from '@shorthop/client';
import { Fragment, type ReactNode } from 'react';
import { problemOf } from '../api/api-error';
import { describeError } from './describe-error';
import { ExternalLink } from './external-link';

export function ErrorText({ error }: { error: Error }): ReactNode {
  const advisory = problemOf(error)?.advisory;
  if (!advisory) return describeError(error);
  return (
    <span>
      This destination cannot be used. <AdvisoryText advisory={advisory} />
    </span>
  );
}

/** Google's terms ask that a warning from Web Risk is shown whole, with its links. */
export function AdvisoryText({ advisory }: { advisory: Advisory }): ReactNode {
  return (
    <span>
      {advisory.threats.map(({ type, warning, learn_more }) => (
        <Fragment key={type}>
          {warning} <ExternalLink {...learn_more} />.{' '}
        </Fragment>
      ))}
      {advisory.notice} <ExternalLink {...advisory.attribution} />.
    </span>
  );
}
