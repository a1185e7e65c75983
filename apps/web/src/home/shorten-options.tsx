import '../editor/editor.css';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useSession } from '../api/session';
import { CodeLengthField, DomainField } from '../editor/address-fields';
import { addressesIn, type DraftProps } from '../editor/draft';
import { ExpiryFields } from '../editor/expiry-fields';
import { startNewLink } from '../editor/open-editor';
import { UtmFields } from '../editor/utm-fields';
import { Button } from '../ui/button';
import { TextField } from '../ui/fields';

export default function ShortenOptions(form: DraftProps): ReactNode {
  const { draft, onChange } = form;
  const { instance, user } = useSession();
  return (
    <div className="card stack">
      <div className="field-grid">
        <DomainField {...form} />
        <CodeLengthField {...form} />
        <ExpiryFields {...form} hasAccount={user !== null} />
        {!user && instance.mail && (
          <TextField
            label="Email"
            hint="Gets the link that manages this one."
            name="email"
            type="email"
            autoComplete="email"
            value={draft.email}
            onValue={(email) => onChange({ email })}
          />
        )}
      </div>
      <div className="folds">
        <UtmFields {...form} addresses={addressesIn(draft)} suggests={user !== null} />
      </div>
      {user ? (
        <div>
          <Button once aria-haspopup="dialog" onClick={() => startNewLink({ ...draft, email: '' })}>
            Ending, tags, password and more
          </Button>
        </div>
      ) : (
        <p className="muted small">
          <Link href="/app/sign-in?next=/">Sign in</Link> for custom endings, passwords, rules and splits.
        </p>
      )}
    </div>
  );
}
