import './docs.css';
import { useQuery } from '@tanstack/react-query';
import { FileJson } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { Page } from '../ui/page';
import { Loaded } from '../ui/states';
import { useAnchor } from '../ui/use-anchor';
import { CallDetails } from './call-details';
import { GettingStarted, Limits } from './introduction';
import { callsByTopic, type OpenApi } from './openapi';

const anchorOf = (topic: string): string => topic.toLowerCase().replaceAll(' ', '-');

export default function DocsPage(): ReactNode {
  const query = useQuery({
    queryKey: ['getOpenApi'],
    queryFn: async () => (await api.getOpenApi()) as unknown as OpenApi,
    staleTime: Infinity,
  });
  const source = (
    <a className="button" href={api.url('getOpenApi')}>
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
  const anchor = useAnchor();
  const topics = callsByTopic(document);
  return (
    <div className="reference">
      <nav aria-label="Topics">
        {['Getting started', 'Limits', ...topics.keys()].map((topic) => (
          <a key={topic} href={`#${anchorOf(topic)}`} className="button quiet">
            {topic}
          </a>
        ))}
      </nav>
      <div className="page">
        <GettingStarted />
        <Limits document={document} />
        {[...topics].map(([topic, calls]) => (
          <section key={topic} id={anchorOf(topic)} className="topic stack">
            <h2>{topic}</h2>
            <div className="card flush">
              {calls.map((call) => (
                <CallDetails
                  key={call.operationId}
                  call={call}
                  document={document}
                  isLinked={call.operationId === anchor}
                />
              ))}
            </div>
          </section>
        ))}
      </div>
    </div>
  );
}
