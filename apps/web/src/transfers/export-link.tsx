import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { MouseEvent, ReactNode } from 'react';
import { api } from '../api/client';
import { signedInId } from '../api/query-client';
import { ignoreRepeatClick } from '../ui/repeat-click';
import { toastError } from '../ui/toasts';

interface ExportLinkProps {
  href?: string;
  label?: string;
  look?: 'plain' | 'quiet';
}

/** A link, so that the browser streams an export of any size straight to disk. */
export function ExportLink({
  href = api.url('exportLinks'),
  label = 'Export links',
  look = 'plain',
}: ExportLinkProps): ReactNode {
  const start = useMutation({
    async mutationFn() {
      // A download cannot tell the page that it was refused, so the session is tried first.
      await api.getUser({ id: signedInId() ?? 'me' });
      Object.assign(document.createElement('a'), { href, download: '' }).click();
    },
    onError: toastError,
  });

  function press(event: MouseEvent): void {
    event.preventDefault();
    ignoreRepeatClick(event);
    if (!start.isPending) start.mutate();
  }

  return (
    <a className={`button ${look}`} title={label} href={href} download onClick={press}>
      <Download />
      <span>{label}</span>
    </a>
  );
}
