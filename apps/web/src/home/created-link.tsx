import type { CreatedLinkView } from '@shorthop/contracts';
import { ChartColumn } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { QrDownloads, QrImage } from '../links/qr-code';
import { useLinkPage } from '../links/use-link-page';
import { CopyButton, Secret } from '../ui/copy-button';
import { formatDate, withoutScheme } from '../ui/format';

export function CreatedLink({ link }: { link: CreatedLinkView }): ReactNode {
  const address = { code: link.code, domain: link.domain, token: link.manage_token };
  const page = useLinkPage()(address);
  return (
    <section className="card created-link" aria-label={`Short link ${link.code}`}>
      <div className="stack">
        <div>
          <a className="short-url" href={link.short_url} target="_blank" rel="noreferrer">
            {withoutScheme(link.short_url)}
          </a>
          <p className="muted small clipped">{link.long_url}</p>
          <p className="muted small">
            {link.expires_at ? `Expires ${formatDate(link.expires_at)}` : 'Never expires'}
          </p>
        </div>
        <div className="actions">
          <CopyButton look="primary" text={link.short_url} aria-label={`Copy ${link.short_url}`} autoFocus />
          {link.manage_token ? (
            // In a tab of its own, since leaving this page would lose the tokens of the other links on it.
            <a href={page} className="button" target="_blank">
              <ChartColumn /> Manage
            </a>
          ) : (
            <Link href={page} className="button">
              <ChartColumn /> Statistics
            </Link>
          )}
        </div>
      </div>
      <div className="qr">
        <QrImage address={address} />
        <QrDownloads address={address} />
      </div>
      {link.manage_token && (
        <div className="keepsake">
          <p className="muted small">
            <strong>Keep this management link.</strong> It is shown only now, and lets anyone who has it see
            the statistics, extend the link or delete it.
          </p>
          <Secret label="management link" value={location.origin + page} />
        </div>
      )}
    </section>
  );
}
