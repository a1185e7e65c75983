import type { ApiKey } from '@shorthop/client';
import { MAX_API_KEYS } from '@shorthop/contracts/limits';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { unlessGone } from '../api/api-error';
import { api } from '../api/client';
import { Secret } from '../ui/copy-button';
import { DialogButton } from '../ui/dialog';
import { TextField } from '../ui/fields';
import { Form, FormError, Submit, type FormValues } from '../ui/form';
import { Notice } from '../ui/notice';
import { Card } from '../ui/page';
import { Loaded } from '../ui/states';
import { KeyFacts, KeyLimitFields, limitsFrom } from './key-limits';

export function ApiKeys(): ReactNode {
  const [name, setName] = useState('');
  const keys = useQuery({
    queryKey: ['listApiKeys'],
    queryFn: () => api.listApiKeys(),
  });
  const create = useMutation({
    mutationFn: (values: FormValues) => api.createApiKey({ body: { name, ...limitsFrom(values) } }),
    onSuccess: () => setName(''),
    // A key whose answer was lost is listed too, so that it can be revoked.
    onSettled: () => keys.refetch(),
  });

  async function revoke(id: string): Promise<void> {
    await api.deleteApiKey({ id }).catch(unlessGone);
    if (create.data?.id === id) create.reset();
    await keys.refetch();
  }

  const lead = (
    <>
      For scripts and the command line. See the <Link href="/app/docs">API reference</Link>.
    </>
  );
  return (
    <Card id="api-keys" title="API keys" lead={lead}>
      {(keys.data?.api_keys.length ?? 0) >= MAX_API_KEYS ? (
        <Notice tone="info">An account can have {MAX_API_KEYS} keys. Revoke one to create another.</Notice>
      ) : (
        <Form submission={create} onSubmit={create.mutate}>
          <div className="joined">
            <TextField
              label="Key name"
              name="name"
              placeholder="Newsletter script"
              autoComplete="off"
              required
              value={name}
              onValue={setName}
            />
            <Submit look="plain">Create key</Submit>
          </div>
          <KeyLimitFields />
          <FormError />
        </Form>
      )}
      {create.data && (
        <Notice tone="success">
          <p>Copy your new key now. It is not shown again.</p>
          <Secret label="new API key" value={create.data.key} />
        </Notice>
      )}
      <Loaded query={keys}>
        {({ api_keys }) =>
          api_keys.length === 0 ? (
            <p className="muted small">You have no keys.</p>
          ) : (
            <ul className="rows inset flush">
              {api_keys.map((key) => (
                <KeyRow key={key.id} apiKey={key} onRevoke={() => revoke(key.id)} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Card>
  );
}

function KeyRow({ apiKey, onRevoke }: { apiKey: ApiKey; onRevoke: () => Promise<void> }): ReactNode {
  return (
    <li className="heading key-row">
      <KeyFacts apiKey={apiKey} />
      <DialogButton
        button={{ children: 'Revoke' }}
        title="Revoke this key?"
        confirm="Revoke key"
        isDangerous
        action={onRevoke}
        done="Key revoked."
      >
        <p className="muted">Whatever uses “{apiKey.name}” stops working at once.</p>
      </DialogButton>
    </li>
  );
}
