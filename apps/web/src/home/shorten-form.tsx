import type { CreatedLinkView } from '@shorthop/contracts';
import { useMutation } from '@tanstack/react-query';
import { ChevronRight, Link2 } from 'lucide-react';
import { lazy, Suspense, useState, type ComponentProps, type ReactNode } from 'react';
import { isProblem } from '../api/api-error';
import { call } from '../api/client';
import { solvedChallenge } from '../challenge/solve';
import { emptyDraft, newLinkOf, type Draft } from '../editor/draft';
import { urlInput } from '../ui/fields';
import { Form, FormError, Submit, useFieldState } from '../ui/form';
import { Notice } from '../ui/notice';
import { Loading } from '../ui/states';

const CreateOptions = lazy(() => import('../editor/create-options'));

export function ShortenForm({ onCreated }: { onCreated: (link: CreatedLinkView) => void }): ReactNode {
  const [draft, setDraft] = useState(emptyDraft);
  const [showsOptions, setShowsOptions] = useState(false);
  // Once loaded they stay in the form, folded or not, so that the browser checks them on submit.
  const [hasOptions, setHasOptions] = useState(false);
  const [isSolving, setSolving] = useState(false);
  const onChange = (changes: Partial<Draft>): void => setDraft((old) => ({ ...old, ...changes }));

  const create = useMutation({
    async mutationFn() {
      const post = (challenge?: string): Promise<CreatedLinkView> =>
        call('POST', '/links', { body: { ...newLinkOf(draft), challenge } });
      return post().catch(async (error: unknown) => {
        if (!isProblem(error, 'challenge_required')) throw error;
        setSolving(true);
        return post(await solvedChallenge());
      });
    },
    onSuccess(link) {
      setDraft({ ...emptyDraft, domain: draft.domain });
      setShowsOptions(false);
      onCreated(link);
    },
    onSettled: () => setSolving(false),
  });

  return (
    <Form submission={create} onSubmit={() => create.mutate()}>
      <div className="shorten-box">
        <Link2 />
        <LongUrlInput value={draft.longUrl} onChange={({ target }) => onChange({ longUrl: target.value })} />
        <Submit>Shorten</Submit>
      </div>
      {isSolving && (
        <Notice tone="info">Your browser is proving that it is no bot. This takes a moment.</Notice>
      )}
      <FormError />
      <details
        className="fold options"
        open={showsOptions}
        onToggle={({ currentTarget }) => {
          setShowsOptions(currentTarget.open);
          setHasOptions(true);
        }}
      >
        <summary>
          <ChevronRight />
          Options
        </summary>
        <Suspense fallback={<Loading />}>
          {hasOptions && <CreateOptions draft={draft} onChange={onChange} />}
        </Suspense>
      </details>
    </Form>
  );
}

function LongUrlInput(props: ComponentProps<'input'>): ReactNode {
  return (
    <input
      {...urlInput}
      {...useFieldState('long_url')}
      name="long_url"
      aria-label="Long link"
      placeholder="Paste a long link"
      required
      autoFocus
      {...props}
    />
  );
}
