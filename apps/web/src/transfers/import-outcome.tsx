import type { ImportResult } from '@shorthop/client';
import { useRef, useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { Button } from '../ui/button';
import { countOf, formatNumber, withoutScheme } from '../ui/format';
import { Notice } from '../ui/notice';
import { Card } from '../ui/page';
import { ShowMore } from '../ui/show-more';

const REJECTIONS_AT_A_TIME = 100;

interface ImportOutcomeProps {
  result: ImportResult;
  isPreview: boolean;
  onImport: () => void;
}

export function ImportOutcome({ result, isPreview, onImport }: ImportOutcomeProps): ReactNode {
  const { imported, unchanged, rejected_count, sample, web_risk_calls = 0 } = result;
  const totals = {
    [isPreview ? 'To import' : 'Imported']: imported,
    'Already here': unchanged,
    Rejected: rejected_count,
  };
  return (
    <Card
      title={isPreview ? 'Preview' : 'Import finished'}
      lead={isPreview ? 'Nothing has changed yet, and no existing link is ever overwritten.' : undefined}
    >
      <div className="heading" role="status">
        <dl className="totals">
          {Object.entries(totals).map(([label, count]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{formatNumber(count)}</dd>
            </div>
          ))}
        </dl>
        {isPreview && imported > 0 ? (
          <Button once look="primary" onClick={onImport}>
            Import {countOf(imported, 'link')}
          </Button>
        ) : (
          <Link href="/app/links" className="button">
            See your links
          </Link>
        )}
      </div>
      {isPreview && web_risk_calls > 0 && (
        <Notice tone="info">
          Checking these links will make up to {countOf(web_risk_calls, 'billable call')} to Google Web Risk.
        </Notice>
      )}
      {sample.length > 0 && (
        <table>
          <caption>{sample.length < imported ? `The first ${sample.length} links` : 'Links'}</caption>
          <thead>
            <tr>
              <th className="line-number">Line</th>
              <th>Link</th>
            </tr>
          </thead>
          <tbody>
            {sample.map(({ line, short_url, long_url, title }, index) => (
              <tr key={index}>
                <td>{line}</td>
                <td>
                  {short_url ? (
                    <strong>{withoutScheme(short_url)}</strong>
                  ) : (
                    <span className="muted">A new code</span>
                  )}
                  {title && ` · ${title}`}
                  <p className="muted">{long_url}</p>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {rejected_count > 0 && <Rejections {...result} />}
    </Card>
  );
}

function Rejections({ rejected, rejected_count }: ImportResult): ReactNode {
  const [limit, setLimit] = useState(REJECTIONS_AT_A_TIME);
  const rows = useRef<HTMLTableSectionElement>(null);
  const shown = rejected.slice(0, limit);
  const pages = {
    hasNextPage: shown.length < rejected.length,
    isFetchingNextPage: false,
    fetchNextPage: () => setLimit(limit + REJECTIONS_AT_A_TIME),
  };
  return (
    <>
      <table>
        <caption>
          Rejected rows{shown.length < rejected_count && `: the first ${formatNumber(shown.length)}`}
        </caption>
        <thead>
          <tr>
            <th className="line-number">Line</th>
            <th>Reason</th>
          </tr>
        </thead>
        <tbody ref={rows}>
          {shown.map(({ line, reason }, index) => (
            <tr key={index}>
              <td>{line}</td>
              <td>{reason}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <ShowMore list={rows} pages={pages} />
    </>
  );
}
