import './transfers.css';
import { useMutation } from '@tanstack/react-query';
import { FileSpreadsheet, Lock, Upload } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { api } from '../api/client';
import { SelectField } from '../ui/fields';
import { focusPlace } from '../ui/focus';
import { browserTimeZone } from '../ui/format';
import { NarrowPage, Page } from '../ui/page';
import { useWorkspace } from '../workspaces/current-workspace';
import { canEdit } from '../workspaces/rights';
import { ExportLink } from './export-link';
import { ImportOutcome } from './import-outcome';
import { ImportRefusal } from './import-refusal';
import { upload, type ImportRequest, type Progress } from './upload';

const TIME_ZONES = [...new Set(['UTC', browserTimeZone, ...Intl.supportedValuesOf('timeZone')])];

export default function ImportPage(): ReactNode {
  const workspace = useWorkspace();
  if (canEdit(workspace)) return <Importer workspace={workspace.id} />;
  return (
    <NarrowPage
      icon={Lock}
      title="Import and export"
      lead="You can only read this workspace. Its editors and owners import and export."
    />
  );
}

function Importer({ workspace }: { workspace: string }): ReactNode {
  const [timeZone, setTimeZone] = useState('UTC');
  const [progress, setProgress] = useState<Progress>({ stage: 'sending', share: 0 });
  const run = useMutation({ mutationFn: (request: ImportRequest) => upload(request, setProgress) });
  const request = run.variables;

  // The focus goes to the outcome and not to its button, so that a second Enter cannot import what nobody has read.
  const outcome = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (run.status !== 'idle') focusPlace(outcome.current);
  }, [run.status]);

  function chooseTimeZone(zone: string): void {
    setTimeZone(zone);
    if (request && (request.isDryRun || run.isError))
      run.mutate({ ...request, timeZone: zone, isDryRun: true });
  }

  return (
    <Page
      title="Import and export"
      lead="Bring your links from another shortener, with their codes, titles, tags, dates and click totals."
      actions={<ExportLink href={api.url('exportLinks', { workspace })} />}
    >
      <div className="card stack">
        <label className={`drop-zone ${request ? 'filled' : ''}`}>
          <span className="emblem">{request ? <FileSpreadsheet /> : <Upload />}</span>
          <strong>{request?.file.name ?? 'Choose a CSV file, or drop it here'}</strong>
          <span className="muted small">
            {request
              ? 'Choose or drop another file to start over.'
              : 'From Bitly, Shlink, YOURLS, Kutt, Dub, Rebrandly, Short.io or Shorthop, or a plain list of URLs. You see a preview first.'}
          </span>
          <input
            type="file"
            title=""
            disabled={run.isPending}
            onChange={({ target }) => {
              const file = target.files?.[0];
              // Else choosing the same file again, once mended, would go unnoticed.
              target.value = '';
              if (file) run.mutate({ workspace, file, timeZone, isDryRun: true });
            }}
          />
        </label>
        <div className="field-grid">
          <SelectField
            label="Time zone of the file"
            hint="For dates that name none."
            disabled={run.isPending}
            value={timeZone}
            onValue={chooseTimeZone}
          >
            {TIME_ZONES.map((zone) => (
              <option key={zone}>{zone}</option>
            ))}
          </SelectField>
        </div>
      </div>
      <div ref={outcome} className="import-outcome">
        {run.isPending && <ProgressBar {...progress} isDryRun={run.variables.isDryRun} />}
        {run.isError && (
          <ImportRefusal
            error={run.error}
            onRetry={(changes) => run.mutate({ ...run.variables, ...changes })}
          />
        )}
        {run.isSuccess && (
          <ImportOutcome
            result={run.data}
            isPreview={run.variables.isDryRun}
            onImport={() => run.mutate({ ...run.variables, isDryRun: false })}
          />
        )}
      </div>
    </Page>
  );
}

function ProgressBar({ stage, share, isDryRun }: Progress & { isDryRun: boolean }): ReactNode {
  const label =
    stage === 'sending' ? 'Sending the file' : isDryRun ? 'Checking the links' : 'Importing the links';
  return (
    <div className="card stack">
      <div className="heading">
        <strong role="status">{label}…</strong>
        <span className="muted">{Math.floor(share * 100)}%</span>
      </div>
      <progress aria-label={label} value={share} />
    </div>
  );
}
