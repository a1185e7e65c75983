import './editor.css';
import type { ReactNode } from 'react';
import { useSession } from '../api/session';
import { Choice, TextField } from '../ui/fields';
import { Fold } from '../ui/fold';
import type { DraftProps } from './draft';
import { RulesFields } from './rules-fields';
import { SplitFields } from './split-fields';
import { UtmFields } from './utm-fields';

export function OptionFolds({
  hasPassword = false,
  ...form
}: DraftProps & { hasPassword?: boolean }): ReactNode {
  const { user } = useSession();
  const { draft, onChange } = form;
  const isProtected = !draft.removesPassword && (hasPassword || draft.password !== '');
  return (
    <div className="folds">
      <UtmFields {...form} />
      {user && (
        <>
          <Fold title="Password" note={isProtected && 'On'}>
            <TextField
              label={hasPassword ? 'New link password' : 'Link password'}
              hint={
                hasPassword ? 'Leave it empty to keep the present one.' : 'Visitors must enter it to go on.'
              }
              name="password"
              autoComplete="off"
              autoCapitalize="none"
              spellCheck={false}
              disabled={draft.removesPassword}
              value={draft.password}
              onValue={(password) => onChange({ password })}
            />
            {hasPassword && (
              <Choice
                label="Remove the password"
                checked={draft.removesPassword}
                onChange={({ target }) => onChange({ removesPassword: target.checked })}
              />
            )}
          </Fold>
          <Fold title="Query forwarding" note={draft.forwardsQuery && 'On'}>
            <Choice
              label="Forward the query"
              hint="What a visitor adds after ? in the short link is added to the destination."
              checked={draft.forwardsQuery}
              onChange={({ target }) => onChange({ forwardsQuery: target.checked })}
            />
          </Fold>
          <RulesFields {...form} />
          <SplitFields {...form} />
        </>
      )}
    </div>
  );
}
