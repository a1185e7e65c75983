import { UnexpectedResponseError } from '@shorthop/client';
import { problemOf } from '../api/api-error';

const FIELD_LABELS: Record<string, string> = {
  long_url: 'Destination',
  short_url: 'Short link',
  alias: 'Custom ending',
  expires_at: 'Expiry',
  ttl: 'Expiry',
  firstname: 'First name',
  lastname: 'Last name',
  rules: 'Rule',
  split: 'Split',
  when: '',

  token: 'This link',
  tz: 'Time zone',
  q: 'Search',
};

function labelOf(field: string): string {
  const words = field
    .split('.')
    .map((part) =>
      /^\d+$/.test(part) ? String(Number(part) + 1) : (FIELD_LABELS[part] ?? part.replaceAll('_', ' ')),
    );
  const label = words.filter(Boolean).join(' ');
  return label.charAt(0).toUpperCase() + label.slice(1).toLowerCase();
}

/** The API names a field as programs spell it; people get the name that the form shows. */
export function describeError(error: Error): string {
  if (error instanceof UnexpectedResponseError)
    return `The server answered with status ${error.status}. Try again shortly.`;
  const field = problemOf(error)?.field;
  if (!field || !error.message.startsWith(`${field}: `)) return error.message;
  const cause = error.message.slice(field.length + 2);
  const joint = /^(must|is|has|needs|may|cannot|does|holds|was) /.test(cause) ? ' ' : ': ';
  return `${labelOf(field)}${joint}${cause}${/[.?!]$/.test(cause) ? '' : '.'}`;
}
