import type { LucideIcon } from 'lucide-react';
import { useId, type ReactNode } from 'react';

interface Titled {
  title: string;
  lead?: ReactNode;
  children?: ReactNode;
}

export function TabTitle({ title }: { title: string }): ReactNode {
  return <title>{`${title} · Shorthop`}</title>;
}

export function Page({ title, lead, actions, children }: Titled & { actions?: ReactNode }): ReactNode {
  return (
    <div className="page">
      <TabTitle title={title} />
      <div className="heading">
        <div>
          <h1>{title}</h1>
          {lead && <p className="muted">{lead}</p>}
        </div>
        {actions && <div className="actions">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

interface NarrowPageProps extends Titled {
  icon: LucideIcon;
  footer?: ReactNode;
}

/** A page with one small job, such as signing in. */
export function NarrowPage({ icon: Icon, title, lead, footer, children }: NarrowPageProps): ReactNode {
  return (
    <div className="narrow-page">
      <TabTitle title={title} />
      <div className="card stack">
        <span className="emblem">
          <Icon />
        </span>
        <div aria-live="polite">
          <h1>{title}</h1>
          {lead && <p className="muted">{lead}</p>}
        </div>
        {children}
      </div>
      {footer && <p className="muted">{footer}</p>}
    </div>
  );
}

export function Card({ id, title, lead, children }: Titled & { id?: string }): ReactNode {
  const titleId = useId();
  return (
    <section id={id} className="card stack" aria-labelledby={titleId}>
      <div>
        <h2 id={titleId}>{title}</h2>
        {lead && <p className="muted small">{lead}</p>}
      </div>
      {children}
    </section>
  );
}
