import type { Report } from '@shorthop/client';
import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { unlessGone } from '../api/api-error';
import { api } from '../api/client';
import { useList } from '../api/use-list';
import { ActionButton } from '../ui/button';
import { formatTime } from '../ui/format';
import { PagedList } from '../ui/paged-list';
import { Empty } from '../ui/states';
import { moderate } from './admin-calls';
import { AddressList, destinationsOf } from './destinations';
import { ModeratedLink } from './moderated-link';

export function Reports(): ReactNode {
  return (
    <PagedList
      label="Reports"
      pages={useList('listReports')}
      rowsOf={({ reports }) => reports.map((report) => <ReportRow key={report.id} report={report} />)}
      empty={<Empty icon={ShieldCheck} title="No open reports" text="What people report appears here." />}
    />
  );
}

function ReportRow({ report }: { report: Report }): ReactNode {
  const dismiss = (): Promise<void> => moderate(api.dismissReport({ id: report.id }).catch(unlessGone));
  return (
    <ModeratedLink link={report.link} report={<WhatWasReported {...report} />}>
      <ActionButton action={dismiss} done="Report dismissed.">
        Dismiss
      </ActionButton>
    </ModeratedLink>
  );
}

function WhatWasReported({ link, reason, destinations, created_at }: Report): ReactNode {
  const current = destinationsOf(link);
  const hasChanged =
    destinations &&
    (destinations.length !== current.length || destinations.some((url) => !current.includes(url)));
  return (
    <>
      <blockquote>
        <p>{reason}</p>
        <small className="muted">Reported {formatTime(created_at)}</small>
      </blockquote>
      {hasChanged && (
        <div className="notice warning">
          <div>
            <strong>This link has changed. When it was reported, it led to:</strong>
            <AddressList urls={destinations} />
          </div>
        </div>
      )}
    </>
  );
}
