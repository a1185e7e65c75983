import type { LinkView } from '@shorthop/contracts';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { isProblem } from '../api/api-error';
import { ChangeList } from '../links/change-list';
import { differencesBetween, type Difference } from '../links/differences';
import { editLink, reloadLink } from '../links/link-calls';
import { Button } from '../ui/button';
import { TextField, urlInput } from '../ui/fields';
import { Form, FormError, Submit } from '../ui/form';
import { formatTime } from '../ui/format';
import { Notice } from '../ui/notice';
import { toast } from '../ui/toasts';
import { draftOf, editBetween, rebased, type Draft } from './draft';
import { ExpiryFields } from './expiry-fields';
import { OptionFolds } from './option-folds';
import { TagsField } from './tags-field';

export function EditForm({ link, onClose }: { link: LinkView; onClose: () => void }): ReactNode {
  // The version that the form builds on, which a newer `link` must not replace unseen.
  const [base, setBase] = useState(link);
  const [draft, setDraft] = useState(() => draftOf(link));
  const [missed, setMissed] = useState<Difference[]>();
  const onChange = (changes: Partial<Draft>): void => setDraft((old) => ({ ...old, ...changes }));

  const save = useMutation({
    async mutationFn() {
      const edit = editBetween(draftOf(base), draft);
      if (Object.keys(edit).length > 0) await editLink(base, edit);
      toast('Link saved.');
      onClose();
    },
    async onError(error) {
      if (!isProblem(error, 'version_mismatch')) return;
      const winner = await reloadLink(link);
      setMissed(differencesBetween(base, winner));
      setDraft((typed) => rebased(typed, draftOf(base), draftOf(winner)));
      setBase(winner);
    },
  });

  return (
    <Form aria-label="Edit link" submission={save} onSubmit={() => save.mutate()}>
      <TextField
        {...urlInput}
        label="Destination"
        name="long_url"
        required
        autoFocus
        value={draft.longUrl}
        onValue={(longUrl) => onChange({ longUrl })}
      />
      <div className="field-grid thirds">
        <TextField label="Title" name="title" value={draft.title} onValue={(title) => onChange({ title })} />
        <TagsField draft={draft} onChange={onChange} />
        <ExpiryFields
          draft={draft}
          onChange={onChange}
          unchanged={link.expires_at ? formatTime(link.expires_at) : 'Never (as now)'}
        />
      </div>
      <OptionFolds draft={draft} onChange={onChange} hasPassword={link.has_password} />
      {missed && isProblem(save.error, 'version_mismatch') ? (
        <Notice tone="warning">
          <strong>This link was changed while you were editing.</strong>
          <ChangeList differences={missed} />
          <p>What you typed is still here. Save again to apply the fields that you changed.</p>
        </Notice>
      ) : (
        <FormError />
      )}
      <div className="actions end">
        <Button onClick={onClose}>Cancel</Button>
        <Submit>Save</Submit>
      </div>
    </Form>
  );
}
