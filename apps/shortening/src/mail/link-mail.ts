import type { Link } from '@shorthop/links';

export interface LinkMail {
  /** The link is stored by now, so this must not fail its create. */
  sendManagementLink(link: Link, email: string, token: string): Promise<void>;
}
