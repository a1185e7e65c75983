import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useSession } from '../api/session';
import { Facts } from '../ui/facts';
import { formatDuration, formatNumber } from '../ui/format';
import { Card } from '../ui/page';
import type { OpenApi } from './openapi';
import { Prose } from './properties';

export function GettingStarted(): ReactNode {
  const baseUrl = new URL('/api/v1', useSession().instance.public_url).href;
  const example = [
    `curl ${baseUrl}/links`,
    '-H "Authorization: Bearer $SHORTHOP_API_KEY"',
    `--json '{"long_url": "https://example.com/menu"}'`,
  ];
  return (
    <Card id="getting-started" title="Getting started">
      <p className="prose">
        Create a key under <Link href="/app/settings#api-keys">API keys in Settings</Link>, and send it with
        each call:
      </p>
      <pre>{example.join(' \\\n  ')}</pre>
      <Facts
        facts={[
          ['Base URL', baseUrl],
          [
            'Other tokens',
            <Prose key="" text="The `jwt` of a sign-in, or the `manage_token` of an anonymous link." />,
          ],
          ['Lists', <Prose key="" text="Pass `next_cursor` as `cursor` until it is null." />],
          [
            'Errors',
            <Prose key="" text="JSON with a stable `code`, a `detail` to read, and the `field` at fault." />,
          ],
        ]}
      />
    </Card>
  );
}

export function Limits({ document }: { document: OpenApi }): ReactNode {
  const rateLimits = document['x-rate-limits'] ?? [];
  return (
    <Card id="limits" title="Limits" lead="Each call below shows the limits of its own fields and body.">
      {rateLimits.length === 0 ? (
        <Prose text="This Shorthop has its rate limits turned off." />
      ) : (
        <>
          <dl className="facts rate-limits">
            {rateLimits.map(({ what, limit, window_seconds }) => (
              <div key={what}>
                <dt>
                  {formatNumber(limit)} in {formatDuration(window_seconds)}
                </dt>
                <dd>{what}</dd>
              </div>
            ))}
          </dl>
          <Prose text="A call past a limit changes nothing. It is answered 429, and `Retry-After` gives the seconds to wait." />
        </>
      )}
    </Card>
  );
}
