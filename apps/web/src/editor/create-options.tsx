import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useSession } from '../api/session';
import { SelectField, TextField } from '../ui/fields';
import { formatDuration } from '../ui/format';
import type { DraftProps } from './draft';
import { ExpiryFields } from './expiry-fields';
import { OptionFolds } from './option-folds';
import { TagsField } from './tags-field';

export default function CreateOptions(form: DraftProps): ReactNode {
  const { draft, onChange } = form;
  const { instance, user } = useSession();
  const lifetime = instance.default_ttl === null ? 'Never' : `In ${formatDuration(instance.default_ttl)}`;
  return (
    <div className="card stack">
      <div className="field-grid">
        {instance.domains.length > 1 && (
          <SelectField
            label="Domain"
            name="domain"
            value={draft.domain}
            onValue={(domain) => onChange({ domain })}
          >
            {instance.domains.map((domain, index) => (
              <option key={domain} value={index === 0 ? '' : domain}>
                {domain}
              </option>
            ))}
          </SelectField>
        )}
        {user && (
          <>
            <TextField
              label="Custom ending"
              name="alias"
              placeholder="spring-sale"
              autoCapitalize="none"
              autoComplete="off"
              value={draft.alias}
              onValue={(alias) => onChange({ alias })}
            />
            <TextField
              label="Title"
              name="title"
              value={draft.title}
              onValue={(title) => onChange({ title })}
            />
            <TagsField {...form} />
          </>
        )}
        <SelectField
          label="Code length"
          name="code_length"
          disabled={draft.alias.trim() !== ''}
          value={draft.codeLength}
          onValue={(codeLength) => onChange({ codeLength })}
        >
          {user?.plan === 'premium' && <option value="6">6 characters</option>}
          <option value="">8 characters</option>
          <option value="16">16, for a secret link</option>
        </SelectField>
        <ExpiryFields {...form} unchanged={`${lifetime} (default)`} />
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
      <OptionFolds {...form} />
      {!user && (
        <p className="muted small">
          <Link href="/app/sign-in?next=/">Sign in</Link> for custom endings, passwords, rules and splits.
        </p>
      )}
    </div>
  );
}
