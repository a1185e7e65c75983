import type { Link } from '@shorthop/client';
import { useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import type { LinkAddress } from '../api/link-address';
import { saveAs } from '../api/save-as';
import { ActionButton } from '../ui/button';
import { formatDate, withoutScheme } from '../ui/format';

/** 17 cm across at 300 dots an inch. */
const PRINT_SIZE_PIXELS = 2048;

export function QrCode({ address: { code, domain, token } }: { address: LinkAddress }): ReactNode {
  const { data: source, isError } = useQuery({
    queryKey: ['getLinkQr', code, domain],
    async queryFn() {
      const response = await api.getLinkQr({ code, domain }, { token });
      return `data:image/svg+xml,${encodeURIComponent(await response.text())}`;
    },
    staleTime: Infinity,
  });

  async function download(format: 'svg' | 'png'): Promise<void> {
    await saveAs(
      `${code}.${format}`,
      await api.getLinkQr({ code, domain, format, size: PRINT_SIZE_PIXELS }, { token }),
    );
  }

  return (
    <div className="qr">
      {source ? (
        <img className="qr-image" src={source} alt={`QR code of ${code}`} />
      ) : (
        <div className="qr-image absent">{isError && 'The QR code did not load.'}</div>
      )}
      <div className="actions">
        {(['svg', 'png'] as const).map((format) => (
          <ActionButton
            key={format}
            look="quiet"
            aria-label={`Download the QR code as ${format.toUpperCase()}`}
            action={() => download(format)}
          >
            <Download /> {format.toUpperCase()}
          </ActionButton>
        ))}
      </div>
    </div>
  );
}

/** For a dialog. It names the expiry, which matters most for a link that is about to be printed. */
export function QrCard({ link }: { link: Link }): ReactNode {
  const verb = link.status === 'expired' ? 'Expired' : 'Expires';
  return (
    <div className="qr-card">
      <a href={link.short_url} target="_blank" rel="noreferrer">
        {withoutScheme(link.short_url)}
      </a>
      <p className="muted">{link.expires_at ? `${verb} ${formatDate(link.expires_at)}` : 'Never expires'}</p>
      <QrCode address={link} />
    </div>
  );
}
