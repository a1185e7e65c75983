import { useState, type ReactNode } from 'react';
import { formatBytes } from './limits';
import { propertiesOf, type Body, type Call, type OpenApi } from './openapi';
import { Properties, Prose } from './properties';

interface CallProps {
  call: Call;
  document: OpenApi;
}

export function CallDetails({ call, document, isLinked }: CallProps & { isLinked: boolean }): ReactNode {
  const [isOpen, setOpen] = useState(isLinked);
  return (
    <details
      id={call.operationId}
      className="call"
      open={isOpen || isLinked}
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>
        <span className={`badge method ${call.method.toLowerCase()}`}>{call.method}</span>{' '}
        <span className="mono">{call.path}</span> <span className="muted small">{call.summary}</span>
      </summary>
      {(isOpen || isLinked) && <Sections call={call} document={document} />}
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
      <div>
        <Prose text={call.description} />
        <p className="prose muted">
          {needsToken && (
            <>
              Needs <a href="#getting-started">a key or token</a>.{' '}
            </>
          )}
          In the client it is{' '}
          <a href={`#${call.operationId}`} className="mono">
            {call.operationId}
          </a>
          .
        </p>
      </div>
      {parameters.length > 0 && (
        <div>
          <h3>Parameters</h3>
          <Properties properties={parameters} document={document} />
        </div>
      )}
      {call.requestBody && (
        <div>
          <h3>Body</h3>
          <Content body={call.requestBody} maxBytes={call.requestBody['x-max-bytes']} document={document} />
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

interface ContentProps {
  body: Body;
  maxBytes?: number;
  document: OpenApi;
}

function Content({ body: { content = {} }, maxBytes, document }: ContentProps): ReactNode {
  const [first] = Object.values(content);
  return (
    <>
      <p className="muted small">
        {Object.keys(content).join(', ') || 'No body.'}
        {maxBytes && ` · at most ${formatBytes(maxBytes)}`}
      </p>
      <Properties properties={propertiesOf(first?.schema ?? {}, document)} document={document} />
    </>
  );
}
