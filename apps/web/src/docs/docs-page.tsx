import './docs.css';
import { useQuery } from '@tanstack/react-query';
import { FileJson } from 'lucide-react';
import type { ReactNode } from 'react';
import { apiUrl, call } from '../api/client';
import { useSession } from '../api/session';
import { Facts } from '../ui/facts';
import { Card, Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { CallDetails } from './call-details';
import { callsByTopic, type OpenApi } from './openapi';
import { Prose } from './properties';

const anchorOf = (topic: string): string => topic.toLowerCase().replaceAll(' ', '-');

export default function DocsPage(): ReactNode {
  const query = useQuery({
    queryKey: ['/openapi.json'],
    queryFn: () => call<OpenApi>('GET', '/openapi.json'),
    staleTime: Infinity,
  });
  const source = (
    <a className="button" href={apiUrl('/openapi.json')}>
      <FileJson /> OpenAPI document
    </a>
  );
  return (
    <Page title="API reference" lead="Whatever this app does, your own programs can do too." actions={source}>
      <Loaded query={query}>{(document) => <Reference document={document} />}</Loaded>
    </Page>
  );
}

function Reference({ document }: { document: OpenApi }): ReactNode {
  const { instance } = useSession();
  const topics = [...callsByTopic(document)];
  const baseUrl = new URL(apiUrl(''), instance.public_url).href;
  const example = [
    `curl ${baseUrl}/links`,
    '-H "Authorization: Bearer $SHORTHOP_API_KEY"',
    `--json '{"long_url": "https://example.com/menu"}'`,
  ];
  return (
    <div className="reference">
      <nav aria-label="Topics">
        {topics.map(([topic]) => (
          <a key={topic} href={`#${anchorOf(topic)}`} className="button quiet">
            {topic}
          </a>
        ))}
      </nav>
      <div className="page">
        <Card title="Getting started">
          <Prose text={document.info.description} />
          <Facts
            facts={[
              ['Base URL', baseUrl],
              ['Bearer token', document.components?.securitySchemes?.bearer?.description],
            ]}
          />
          <pre>{example.join(' \\\n  ')}</pre>
        </Card>
        {topics.map(([topic, calls]) => (
          <section key={topic} id={anchorOf(topic)} className="stack">
            <h2>{topic}</h2>
            <div className="card flush">
              {calls.map((each) => (
                <CallDetails key={each.operationId} call={each} document={document} />
              ))}
            </div>
          </section>
        ))}
      </div>
    </div>
  );
}
