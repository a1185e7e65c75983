import type { UseQueryResult } from '@tanstack/react-query';
import { CloudAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';
import { describeError } from './describe-error';

export function Loading(): ReactNode {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  text: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, text, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <span className="emblem">
        <Icon />
      </span>
      <strong>{title}</strong>
      <p>{text}</p>
      {children && <div className="actions">{children}</div>}
    </div>
  );
}

export function Failure({ error, onRetry }: { error: Error; onRetry: () => unknown }): ReactNode {
  return (
    <div role="alert">
      <Empty icon={CloudAlert} title="That did not load" text={describeError(error)}>
        <Button onClick={() => void onRetry()}>Try again</Button>
      </Empty>
    </div>
  );
}

interface LoadedProps<Data> {
  query: Pick<UseQueryResult<Data>, 'data' | 'error'> & { refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <Failure error={query.error} onRetry={query.refetch} /> : <Loading />;
}
