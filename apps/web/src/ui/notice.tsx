import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

const ICONS = { info: Info, success: CircleCheck, warning: TriangleAlert, error: CircleAlert };

interface NoticeProps {
  tone: keyof typeof ICONS;
  id?: string;
  children: ReactNode;
}

export function Notice({ tone, id, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div
      id={id}
      className={`notice ${tone}`}
      role={tone === 'error' || tone === 'warning' ? 'alert' : 'status'}
    >
      <Icon />
      <div>{children}</div>
    </div>
  );
}
