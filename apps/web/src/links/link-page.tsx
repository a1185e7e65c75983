import type { ReactNode } from 'react';
import { LinkDetails } from './link-details';

export default function LinkPage(): ReactNode {
  return <LinkDetails />;
}
