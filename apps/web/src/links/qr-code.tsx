import { useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { send } from '../api/client';
import { download } from '../api/download';
import { linkOptions, linkPath, type LinkAddress } from '../api/link-address';
import { ActionButton } from '../ui/button';

/** 17 cm across at 300 dots an inch. */
const PRINT_SIZE_PIXELS = 2048;

export function QrImage({ address }: { address: LinkAddress }): ReactNode {
  const path = linkPath(address, '/qr');
  const { data: source, isError } = useQuery({
    queryKey: [path, address.domain],
    async queryFn() {
      const response = await send('GET', path, linkOptions(address));
      return `data:image/svg+xml,${encodeURIComponent(await response.text())}`;
    },
    staleTime: Infinity,
  });
  if (source) return <img className="qr-image" src={source} alt={`QR code of ${address.code}`} />;
  return <div className="qr-image absent">{isError && 'The QR code did not load.'}</div>;
}

export function QrDownloads({ address }: { address: LinkAddress }): ReactNode {
  return (
    <div className="actions">
      {['svg', 'png'].map((format) => (
        <ActionButton
          key={format}
          look="quiet"
          aria-label={`Download the QR code as ${format.toUpperCase()}`}
          action={() =>
            download(
              `${address.code}.${format}`,
              linkPath(address, '/qr'),
              linkOptions(address, { format, size: PRINT_SIZE_PIXELS }),
            )
          }
        >
          <Download /> {format.toUpperCase()}
        </ActionButton>
      ))}
    </div>
  );
}
