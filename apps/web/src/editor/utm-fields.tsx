import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api } from '../api/client';
import { routesOf } from '../links/destinations';
import { Combobox } from '../ui/combobox';
import { Field } from '../ui/fields';
import { Fold } from '../ui/fold';
import { countOf } from '../ui/format';
import { useWorkspaceIfSignedIn } from '../workspaces/current-workspace';
import type { DraftProps } from './draft';
import { readUtm, sharedUtm, UTM_NAMES, type UtmName } from './utm';

const LINKS_SEARCHED = 200;

const FIELDS: Record<UtmName, { label: string; example: string }> = {
  utm_source: { label: 'Source', example: 'newsletter' },
  utm_medium: { label: 'Medium', example: 'email' },
  utm_campaign: { label: 'Campaign', example: 'spring-sale' },
  utm_term: { label: 'Term', example: 'running shoes' },
  utm_content: { label: 'Content', example: 'top-banner' },
};

/** The values in the workspace's latest links that have any, the newest first. */
function useEarlierValues(isWanted: boolean): (name: UtmName) => string[] {
  const workspace = useWorkspaceIfSignedIn()?.id;
  const { data: urls = [] } = useQuery({
    queryKey: ['utm-values', workspace],
    async queryFn() {
      const { links } = await api.listLinks({ workspace, q: 'utm', limit: LINKS_SEARCHED });
      return links.flatMap(routesOf).map(({ url }) => url);
    },
    enabled: isWanted,
    staleTime: Infinity,
  });
  return (name) => [...new Set(urls.map((url) => readUtm(url, name)))].filter(Boolean);
}

interface UtmFieldsProps extends DraftProps {
  /** Where the fields read the values that were not typed here. */
  addresses: string[];
  suggests: boolean;
}

export function UtmFields({ draft: { utm }, onChange, addresses, suggests }: UtmFieldsProps): ReactNode {
  const [isInUse, setInUse] = useState(false);
  const earlierValues = useEarlierValues(suggests && isInUse);
  const valueOf = (name: UtmName): string | null => utm[name] ?? sharedUtm(addresses, name);
  const setCount = UTM_NAMES.filter((name) => valueOf(name) !== '').length;
  return (
    <Fold title="UTM builder" note={setCount > 0 && countOf(setCount, 'parameter')}>
      <p className="muted small">
        These go into every web destination. The rest of each address stays as it is.
      </p>
      <div className="field-grid thirds" onFocus={() => setInUse(true)}>
        {UTM_NAMES.map((name) => (
          <Field key={name} label={FIELDS[name].label}>
            {(control) => (
              <Combobox
                {...control}
                placeholder={valueOf(name) === null ? 'Differs by destination' : FIELDS[name].example}
                value={valueOf(name) ?? ''}
                onValue={(value) => onChange({ utm: { ...utm, [name]: value } })}
                suggestions={earlierValues(name).filter((value) => value !== valueOf(name))}
              />
            )}
          </Field>
        ))}
      </div>
    </Fold>
  );
}
