import { useState, type ReactNode } from 'react';
import { propertiesOf, type Body, type Call, type OpenApi } from './openapi';
import { Properties, Prose } from './properties';

interface CallProps {
  call: Call;
  document: OpenApi;
}

export function CallDetails({ call, document }: CallProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details
      id={call.operationId}
      className="call"

      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        <span className={`badge method ${call.method.toLowerCase()}`}>{call.method}</span>{' '}
        <span className="mono">{call.path}</span> <span className="muted small">{call.summary}</span>
      </summary>
      {isOpen && <Sections call={call} document={document} />}
    </details>
  );
}

function Sections({ call, document }: CallProps): ReactNode {
  const needsToken = call.security?.every((schemes) => Object.keys(schemes).length > 0);
  const parameters = (call.parameters ?? []).map(({ name, in: place, required, description, schema }) => ({
    name,
    note: `in the ${place}${required ? '' : ' · optional'}`,
    schema: { description, ...schema },
  }));
  return (
    <div className="stack">
      <Prose text={call.description} />
      {needsToken && <Prose text="Needs an `Authorization: Bearer` header." />}
      {parameters.length > 0 && (
        <div>
          <h3>Parameters</h3>
          <Properties properties={parameters} document={document} />
        </div>
      )}
      {call.requestBody && (
        <div>
          <h3>Body</h3>
          <Content body={call.requestBody} document={document} />
        </div>
      )}
      <div>
        <h3>Answers</h3>
        {Object.entries(call.responses).map(([status, body]) => (
          <details key={status} className="answer">
            <summary>
              <span className={`badge ${status < '300' ? 'accent' : ''}`}>{status}</span>{' '}
              {body.description?.replaceAll('`', '')}
            </summary>
            <Content body={body} document={document} />
          </details>
        ))}
      </div>
    </div>
  );
}

function Content({ body: { content = {} }, document }: { body: Body; document: OpenApi }): ReactNode {
  const [first] = Object.values(content);
  return (
    <>
      <p className="muted small">{Object.keys(content).join(', ') || 'No body.'}</p>
      <Properties properties={propertiesOf(first?.schema ?? {}, document)} document={document} />
    </>
  );
}
