import type { FilterName } from '@shorthop/contracts';
import { useQuery } from '@tanstack/react-query';
import {
  Bot,
  CircleHelp,
  Globe,
  Link2,
  Monitor,
  QrCode,
  Smartphone,
  Tablet,
  Tv,
  type LucideIcon,
} from 'lucide-react';
import { createElement, type ReactNode } from 'react';

const ICONS: Partial<Record<FilterName, Map<string, LucideIcon>>> = {
  device: new Map(
    Object.entries({ desktop: Monitor, phone: Smartphone, tablet: Tablet, other: Tv, bot: Bot }),
  ),
  source: new Map(Object.entries({ link: Link2, qr: QrCode })),
};

/** Decoration beside a name: a flag, a kind of device or a source. Other lists have none. */
export function NameIcon({ filter, name }: { filter: FilterName; name: string }): ReactNode {
  if (filter === 'country') return <Flag country={name} />;
  const icons = ICONS[filter];
  if (!icons) return null;
  return createElement(icons.get(name) ?? CircleHelp);
}

/** Pictures, because Windows has no flag emoji. They load after the figures, and the page works without them. */
function Flag({ country }: { country: string }): ReactNode {
  const { data: flags } = useQuery({
    queryKey: ['flags'],
    queryFn: async () =>
      new Map<string, unknown>(Object.entries(await import('country-flag-icons/string/3x2'))),
    staleTime: Infinity,
    gcTime: Infinity,
  });
  const svg = flags?.get(country);
  if (typeof svg !== 'string') return <Globe />;
  return <img className="flag" alt="" src={`data:image/svg+xml,${encodeURIComponent(svg)}`} />;
}
