export interface OidcOptions {
  issuer: string;
  clientId: string;
  /** Undefined for a public client. */
  clientSecret: string | undefined;
  name: string;
  emailDomains: string[];
  /** For each call to the provider. */
  timeoutSeconds: number;
}
