/** Plain ASCII text in our own words. Nothing that anyone typed goes into it, apart from the address. */
export interface Mail {
  to: string;
  subject: string;
  text: string;
  /** Takes an RFC 8058 one-click POST. It goes into the `List-Unsubscribe` header. */
  unsubscribeUrl?: string;
}
