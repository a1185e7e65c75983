/** Names one link, with the management token that opens it, if no account does. */
export interface LinkAddress {
  code: string;
  domain?: string;
  token?: string;
}
