import { useState, type ReactNode } from 'react';
import { limitsOf } from './limits';
import { propertiesOf, resolve, typeOf, type OpenApi, type Property } from './openapi';

/** Descriptions mark code with backticks, and use no other Markdown. */
export function Prose({ text }: { text?: string }): ReactNode {
  if (!text) return null;
  return text.split('\n\n').map((paragraph) => (
    <p key={paragraph} className="prose">
      {paragraph.split('`').map((part, index) => (index % 2 === 1 ? <code key={index}>{part}</code> : part))}
    </p>
  ));
}

export function Properties({
  properties,
  document,
}: {
  properties: Property[];
  document: OpenApi;
}): ReactNode {
  if (properties.length === 0) return null;
  return (
    <ul className="properties">
      {properties.map((property, index) => (
        <PropertyRow key={index} {...property} document={document} />
      ))}
    </ul>
  );
}

function PropertyRow({ name, note, schema, document }: Property & { document: OpenApi }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const inner = propertiesOf(schema, document);
  const { description, default: usual } = resolve(schema, document);
  const notes = [
    typeOf(schema),
    note,
    ...limitsOf(schema, document),
    usual !== undefined && `default ${JSON.stringify(usual)}`,
  ];
  return (
    <li>
      <p>
        <strong className="mono">{name}</strong>{' '}
        <small className="muted">{notes.filter(Boolean).join(' · ')}</small>
      </p>
      <Prose text={description} />
      {inner.length > 0 && (
        <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
          <summary>Fields of {name}</summary>
          {isOpen && <Properties properties={inner} document={document} />}
        </details>
      )}
    </li>
  );
}
