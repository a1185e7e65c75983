import type { CreatedLink } from '@shorthop/client';
import { useMutation } from '@tanstack/react-query';
import { ChevronRight, Link2 } from 'lucide-react';
import { lazy, Suspense, useState, type ComponentProps, type ReactNode } from 'react';
import { isProblem } from '../api/api-error';
import { api } from '../api/client';
import { useSession } from '../api/session';
import { solvedChallenge } from '../challenge/solve';
import { emptyDraft, newLinkOf, onlyDestination, type Draft } from '../editor/draft';
import { useIdempotentCreate } from '../editor/use-idempotent-create';
import { urlInput } from '../ui/fields';
import { Form, FormError, Submit, useFieldState } from '../ui/form';
import { Notice } from '../ui/notice';
import { Loading } from '../ui/states';
import { createStore, useStore } from '../ui/store';
import { useWorkspaceIfSignedIn } from '../workspaces/current-workspace';

const ShortenOptions = lazy(() => import('./shorten-options'));

/** Kept outside the page, so that it is still there after signing in. */
const typed = createStore(emptyDraft);

export function ShortenForm({ onCreated }: { onCreated: (link: CreatedLink) => void }): ReactNode {
  const { user } = useSession();
  const workspace = useWorkspaceIfSignedIn()?.id;
  const draft = useStore(typed);
  const createOnce = useIdempotentCreate();
  const [showsOptions, setShowsOptions] = useState(false);
  // Once loaded they stay in the form, folded or not, so that the browser checks them on submit.
  const [hasOptions, setHasOptions] = useState(false);
  const [isSolving, setSolving] = useState(false);
  const onChange = (changes: Partial<Draft>): void => typed.set({ ...typed.get(), ...changes });

  async function createAnonymously(): Promise<CreatedLink> {
    const body = newLinkOf(draft);
    return api.createLink({ body }).catch(async (error: unknown) => {
      if (!isProblem(error, 'challenge_required')) throw error;
      setSolving(true);
      return api.createLink({ body: { ...body, challenge: await solvedChallenge() } });
    });
  }

  const create = useMutation({
    mutationFn() {
      if (!user) return createAnonymously();
      const body = newLinkOf({ ...draft, email: '' });
      return createOnce({ workspace, body }, (options) => api.createLink({ workspace, body }, options));
    },
    onSuccess(link) {
      typed.set({ ...emptyDraft, domain: draft.domain });
      setShowsOptions(false);
      onCreated(link);
    },
    onSettled: () => setSolving(false),
  });

  return (
    <Form submission={create} onSubmit={() => create.mutate()}>
      <div className="shorten-box">
        <Link2 />
        <LongUrlInput
          value={draft.destinations[0]?.url}
          onChange={({ target }) => onChange({ destinations: onlyDestination(target.value) })}
        />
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
          {hasOptions && <ShortenOptions draft={draft} onChange={onChange} />}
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
