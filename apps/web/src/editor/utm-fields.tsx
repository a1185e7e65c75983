import type { ReactNode } from 'react';
import { TextField } from '../ui/fields';
import { Fold } from '../ui/fold';
import { countOf } from '../ui/format';
import type { DraftProps } from './draft';
import { readUtm, takesUtm, UTM_NAMES, withUtm, type UtmName } from './utm';

const FIELDS: Record<UtmName, { label: string; placeholder: string }> = {
  utm_source: { label: 'Source', placeholder: 'newsletter' },
  utm_medium: { label: 'Medium', placeholder: 'email' },
  utm_campaign: { label: 'Campaign', placeholder: 'spring-sale' },
  utm_term: { label: 'Term', placeholder: 'running shoes' },
  utm_content: { label: 'Content', placeholder: 'top-banner' },
};

export function UtmFields({ draft: { longUrl }, onChange }: DraftProps): ReactNode {
  const setCount = UTM_NAMES.filter((name) => readUtm(longUrl, name)).length;
  return (
    <Fold title="UTM builder" note={setCount > 0 && countOf(setCount, 'parameter')}>
      <p className="muted small">
        {takesUtm(longUrl)
          ? 'These go into the destination as you type. The rest of it stays as it is.'
          : 'Enter a web address first, then add campaign parameters to it here.'}
      </p>
      <div className="field-grid thirds">
        {UTM_NAMES.map((name) => (
          <TextField
            key={name}
            {...FIELDS[name]}
            autoCapitalize="none"
            disabled={!takesUtm(longUrl)}
            value={readUtm(longUrl, name)}
            onValue={(value) => onChange({ longUrl: withUtm(longUrl, name, value) })}
          />
        ))}
      </div>
    </Fold>
  );
}
