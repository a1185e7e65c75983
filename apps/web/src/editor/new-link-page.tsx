import { useEffect, type ReactNode } from 'react';
import { Redirect, useSearchParams } from 'wouter';
import { onlyDestination } from './draft';
import { startNewLink } from './open-editor';

const MAX_TITLE_LENGTH = 300;

/** Where the bookmarklet leads. It only fills in the form, since any site can link here. */
export default function NewLinkPage(): ReactNode {
  const { url = '', title = '' } = Object.fromEntries(useSearchParams()[0]);
  useEffect(() => {
    const line = title.replace(/\s+/g, ' ').trim().slice(0, MAX_TITLE_LENGTH).toWellFormed();
    startNewLink({ destinations: onlyDestination(url), title: line });
  }, [url, title]);
  return <Redirect to="/app/links" replace />;
}
