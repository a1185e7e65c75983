import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { apiUrl } from '../api/client';

/** A plain link, so that the browser streams an export of any size straight to disk. */
export function ExportLink(): ReactNode {
  return (
    <a className="button" href={apiUrl('/exports')} download>
      <Download /> Export links
    </a>
  );
}
