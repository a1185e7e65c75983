import type { LinkEdit, LinkView, NewLink, Rule } from '@shorthop/contracts';

export interface RuleDraft {
  long_url: string;
  country: string;
  language: string;
  device: string[];
  system: string[];
}

/** A link as its form holds it. */
export interface Draft {
  longUrl: string;
  alias: string;
  domain: string;
  codeLength: string;
  email: string;
  title: string;
  tags: string[];
  /** Typed, but not yet made a tag. */
  nextTag: string;
  /** Empty to leave it alone; else `never`, `date`, or seconds from now. */
  expiry: string;
  expiryDate: string;
  password: string;
  removesPassword: boolean;
  forwardsQuery: boolean;
  rules: RuleDraft[];
  split: { long_url: string; weight: string }[];
}

export interface DraftProps {
  draft: Draft;
  onChange: (changes: Partial<Draft>) => void;
}

export const emptyDraft: Draft = {
  longUrl: '',
  alias: '',
  domain: '',
  codeLength: '',
  email: '',
  title: '',
  tags: [],
  nextTag: '',
  expiry: '',
  expiryDate: '',
  password: '',
  removesPassword: false,
  forwardsQuery: false,
  rules: [],
  split: [],
};

export function draftOf(link: LinkView): Draft {
  return {
    ...emptyDraft,
    longUrl: link.long_url ?? '',
    title: link.title ?? '',
    tags: link.tags,
    forwardsQuery: link.forward_query,
    rules: link.rules.map(
      ({ long_url, when: { country = [], language = [], device = [], system = [] } }) => ({
        long_url,
        country: country.join(', '),
        language: language.join(', '),
        device,
        system,
      }),
    ),
    split: link.split.map(({ long_url, weight }) => ({ long_url, weight: String(weight) })),
  };
}

export function withTags(tags: string[], typed: string): string[] {
  const added = typed.split(',').map((tag) => tag.trim());
  return [...new Set([...tags, ...added.filter(Boolean)])];
}

function ruleOf({ long_url, country, language, device, system }: RuleDraft): Rule {
  const namesIn = (text: string): string[] => text.split(/[\s,;]+/).filter(Boolean);
  const conditions = { country: namesIn(country), language: namesIn(language), device, system };
  return {
    long_url,
    when: Object.fromEntries(Object.entries(conditions).filter(([, names]) => names.length > 0)),
  };
}

function expiryOf({ expiry, expiryDate }: Draft): LinkEdit {
  if (expiry === 'never') return { expires_at: null };
  if (expiry === 'date') return { expires_at: new Date(expiryDate).toISOString() };
  return expiry ? { ttl: Number(expiry) } : {};
}

function fieldsOf(draft: Draft): LinkEdit {
  return {
    long_url: draft.longUrl.trim(),
    title: draft.title.trim() || null,
    tags: withTags(draft.tags, draft.nextTag),
    password: draft.removesPassword ? null : draft.password || undefined,
    forward_query: draft.forwardsQuery,
    rules: draft.rules.map(ruleOf),
    split: draft.split.map(({ long_url, weight }) => ({ long_url, weight: Number(weight) })),
    ...expiryOf(draft),
  };
}

function changesBetween<Fields extends object>(before: Fields, after: Fields): Partial<Fields> {
  const isChanged = ([name, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(before[name as keyof Fields]);
  return Object.fromEntries(Object.entries(after).filter(isChanged)) as Partial<Fields>;
}

/** Only what was changed, so that saving never undoes someone else's edit of another field. */
export function editBetween(before: Draft, after: Draft): LinkEdit {
  return changesBetween(fieldsOf(before), fieldsOf(after));
}

/** Carries what was typed over to a newer version of the link. */
export function rebased(draft: Draft, from: Draft, onto: Draft): Draft {
  return { ...onto, ...changesBetween(from, draft) };
}

export function newLinkOf(draft: Draft): NewLink {
  const alias = draft.alias.trim() || undefined;
  return {
    long_url: draft.longUrl,
    ...editBetween(emptyDraft, draft),
    alias,
    domain: draft.domain || undefined,
    code_length:
      !alias && draft.codeLength ? (Number(draft.codeLength) as NewLink['code_length']) : undefined,
    email: draft.email.trim() || undefined,
  };
}
