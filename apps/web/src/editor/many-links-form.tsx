import { ApiError, type Link } from '@shorthop/client';
import { useMutation } from '@tanstack/react-query';
import { Link2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { api } from '../api/client';
import { shortDestination } from '../links/destinations';
import { refreshLinks } from '../links/link-calls';
import { Button } from '../ui/button';
import { CopyButton } from '../ui/copy-button';
import { ErrorText } from '../ui/error-text';
import { Field, urlInput } from '../ui/fields';
import { Form, FormError } from '../ui/form';
import { countOf, withoutScheme } from '../ui/format';
import { Notice } from '../ui/notice';
import { useWorkspace } from '../workspaces/current-workspace';
import { DomainField } from './address-fields';
import { readAddressList, type ListedAddress } from './address-list';
import { emptyDraft, newLinkOf, onlyDestination, type Draft, type DraftProps } from './draft';
import { EditorFooter } from './editor-dialog';
import { ExpiryFields } from './expiry-fields';
import { closeEditor } from './open-editor';
import { TagsField } from './option-folds';
import { useIdempotentCreate } from './use-idempotent-create';
import { UtmFields } from './utm-fields';

const MAX_LINKS = 500;

interface ManyLinksFormProps extends DraftProps {
  list: string;
  onList: (list: string) => void;
  onLeave: () => void;
}

/** Takes only the options that this form shows. */
function draftFor(
  { url, title = '' }: ListedAddress,
  { domain, tags, nextTag, expiry, expiryDate, utm }: Draft,
): Draft {
  return {
    ...emptyDraft,
    destinations: onlyDestination(url),
    title,
    domain,
    tags,
    nextTag,
    expiry,
    expiryDate,
    utm,
  };
}

export function ManyLinksForm({ list, onList, onLeave, ...form }: ManyLinksFormProps): ReactNode {
  const workspace = useWorkspace().id;
  const [made, setMade] = useState<Link[]>([]);
  const addresses = readAddressList(list);
  const createOnce = useIdempotentCreate();

  const create = useMutation({
    async mutationFn() {
      if (addresses.length === 0) throw new Error('Paste at least one address.');
      if (addresses.length > MAX_LINKS)
        throw new Error(`Paste up to ${MAX_LINKS} addresses at a time, or import them from a file.`);
      const body = { links: addresses.map((address) => newLinkOf(draftFor(address, form.draft))) };
      const { results } = await createOnce(body, (options) => api.createLinks({ workspace, body }, options));
      const refused = results.flatMap((result, index) =>
        'error' in result ? { line: addresses[index]?.line, error: new ApiError(result.error) } : [],
      );
      setMade([...made, ...results.flatMap((result) => ('link' in result ? result.link : []))]);
      onList(refused.map(({ line }) => line).join('\n'));
      return refused;
    },
    onSettled: () => void refreshLinks(),
  });

  const refused = create.data ?? [];
  if (create.data?.length === 0) {
    return (
      <div className="stack">
        <MadeLinks links={made} hasFocus />
        <div className="dialog-footer actions end">
          <Button look="primary" onClick={closeEditor}>
            Done
          </Button>
        </div>
      </div>
    );
  }
  return (
    <Form submission={create} onSubmit={() => create.mutate()}>
      {made.length > 0 && <MadeLinks links={made} />}
      {refused.length > 0 && (
        <Notice tone="warning">
          <strong>
            {countOf(refused.length, 'line')} could not be shortened. Correct them below and try again.
          </strong>
          {refused.map(({ line, error }, index) => (
            <p key={index}>
              <code>{line}</code> <ErrorText error={error} />
            </p>
          ))}
        </Notice>
      )}
      <Field
        label="Destinations"
        hint="One address a line. From a spreadsheet, a second column gives the titles."
      >
        {(control) => (
          <textarea
            {...control}
            {...urlInput}
            rows={7}
            wrap="off"
            required
            autoFocus
            value={list}
            onChange={({ target }) => onList(target.value)}
          />
        )}
      </Field>
      <div className="field-grid">
        <TagsField {...form} />
        <ExpiryFields {...form} hasAccount />
        <DomainField {...form} />
      </div>
      <div className="folds">
        <UtmFields {...form} addresses={addresses.map(({ url }) => url)} suggests />
      </div>
      <FormError />
      <EditorFooter
        submit={addresses.length > 0 ? `Create ${countOf(addresses.length, 'link')}` : 'Create links'}
      >
        <Button look="quiet" onClick={onLeave}>
          <Link2 /> <span>One link</span>
        </Button>
      </EditorFooter>
    </Form>
  );
}

function MadeLinks({ links, hasFocus }: { links: Link[]; hasFocus?: boolean }): ReactNode {
  return (
    <section className="stack" aria-label="New links">
      <div className="heading">
        <strong role="status">{countOf(links.length, 'link')} ready</strong>
        <CopyButton
          label="Copy all"
          text={links.map(({ short_url }) => short_url).join('\n')}
          autoFocus={hasFocus}
        />
      </div>
      <ul className="made-links" tabIndex={0} aria-label="Short links">
        {links.map(({ short_url, long_url, title }, index) => (
          <li key={index}>
            <strong className="clipped">{withoutScheme(short_url)}</strong>
            <bdi className="clipped muted">{title ?? shortDestination(long_url ?? '')}</bdi>
          </li>
        ))}
      </ul>
    </section>
  );
}
