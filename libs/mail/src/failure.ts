interface SmtpError {
  code?: string;
  command?: string;
  response?: string;
  responseCode?: number;
  rejected?: string[];
}

export interface Failure {
  /**
   * `refused`: the recipient does not exist, so the mail is dropped. `denied`: the server will not take mail from us,
   * which the operator can mend. `postponed`: the server is away or busy.
   */
  outcome: 'refused' | 'denied' | 'postponed';
  /** Such as `EENVELOPE RCPT TO 550 5.7.1`. Never the server's text, which can quote an address. */
  codes: string;
}

const RECIPIENT_REPLY_CODES = new Set([501, 550, 551, 553]);
/** An enhanced status code (RFC 3463), wherever it stands in a reply; not part of an IP address. */
const ENHANCED_CODE = /(?<![\d.])[45]\.\d\.\d{1,3}(?!\.?\d)/g;
/** No such mailbox or domain, a malformed address, a mailbox that moved or is disabled, a domain without mail. */
const BAD_RECIPIENT_CODE = /^5\.(?:1\.(?:[12346]|10)|2\.1)$/;
/** Codes that say nothing of whose fault it is. */
const VAGUE_CODE = /^5\.[015]\.0$/;
const ABOUT_SENDER = /sender|mail from|from address|not owned/i;
/** Exim and qmail send no enhanced code, and answer 550 or 553 to a refusal by policy too. */
const ABOUT_POLICY =
  /relay|rcpthosts|authenticat|authori[sz]|polic|prohibit|denied|not (?:permitted|allowed)|spam|block|black ?list|\blisted|banned|reputation|verif|\b(?:spf|dkim|dmarc|rbl|helo|ehlo|tls|ptr)\b|reverse|limit|quota/i;

function isBadRecipient({ command, responseCode = 0, response = '', rejected }: SmtpError): boolean {
  // nodemailer checks the addresses before it asks any server.
  if (command === 'API') return rejected !== undefined;
  if (command !== 'RCPT TO' || !RECIPIENT_REPLY_CODES.has(responseCode)) return false;
  const text = response.replace(/\S*@\S*/g, '');
  const codes = (text.match(ENHANCED_CODE) ?? []).filter((code) => !VAGUE_CODE.test(code));
  if (ABOUT_SENDER.test(text)) return false;
  return codes.length > 0 ? codes.every((code) => BAD_RECIPIENT_CODE.test(code)) : !ABOUT_POLICY.test(text);
}

/** What an error from a delivery means for its mail. */
export function failureOf(thrown: unknown): Failure {
  const error = thrown as SmtpError;
  const { code = 'no answer', command, responseCode, response } = error;
  const reply = responseCode ? [command, responseCode, response?.match(ENHANCED_CODE)?.[0]] : [];
  const codes = [code, ...reply].filter(Boolean).join(' ');
  if (isBadRecipient(error)) return { outcome: 'refused', codes };
  return { outcome: (responseCode ?? 0) >= 500 ? 'denied' : 'postponed', codes };
}
