import type { ReportView } from '@shorthop/contracts';
import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePages, type Page } from '../api/use-pages';
import { ActionButton } from '../ui/button';
import { formatTime } from '../ui/format';
import { PagedList } from '../ui/paged-list';
import { Empty } from '../ui/states';
import { moderate } from './admin-calls';
import { ModeratedLink } from './moderated-link';

export function Reports(): ReactNode {
  const pages = usePages<Page & { reports: ReportView[] }>('/admin/reports');
  return (
    <PagedList
      label="Reports"
      pages={pages}
      rowsOf={({ reports }) => reports.map((report) => <Report key={report.id} {...report} />)}
      empty={<Empty icon={ShieldCheck} title="No open reports" text="What people report appears here." />}
    />
  );
}

function Report({ id, link, reason, created_at }: ReportView): ReactNode {
  const words = (
    <blockquote>
      <p>{reason}</p>
      <small className="muted">Reported {formatTime(created_at)}</small>
    </blockquote>
  );
  return (
    <ModeratedLink link={link} report={words}>
      <ActionButton look="quiet" action={() => moderate('DELETE', `/reports/${id}`)} done="Report dismissed.">
        Dismiss
      </ActionButton>
    </ModeratedLink>
  );
}
