import * as z from 'zod';

export const THREAT_TYPES = ['MALWARE', 'SOCIAL_ENGINEERING', 'UNWANTED_SOFTWARE'] as const;
export type ThreatType = (typeof THREAT_TYPES)[number];

/** What Google Web Risk said of a destination. Its terms allow a warning only until `expiresAt`. */
export interface Threat {
  types: ThreatType[];
  expiresAt: number;
}

export const textLinkSchema = z.object({ text: z.string(), url: z.string() }).meta({ id: 'TextLink' });
export type TextLink = z.infer<typeof textLinkSchema>;

export const advisorySchema = z
  .object({
    threats: z.array(
      z.object({ type: z.enum(THREAT_TYPES), warning: z.string(), learn_more: textLinkSchema }),
    ),
    attribution: textLinkSchema,
    notice: z.string().describe('That the advice can be wrong.'),
  })
  .meta({
    id: 'Advisory',
    description:
      "A warning from Google Web Risk. Google's terms ask that all of it is shown, with its links.",
  });
export type Advisory = z.infer<typeof advisorySchema>;

// The terms name these links, and forbid wording that presents a threat as certain.
const WARNINGS: Record<ThreatType, { warning: string; learn_more: TextLink }> = {
  MALWARE: {
    warning: 'The destination may install software that harms your device.',
    learn_more: {
      text: 'About malware',
      url: 'https://developers.google.com/search/docs/advanced/security/malware',
    },
  },
  SOCIAL_ENGINEERING: {
    warning: 'The destination is suspected of tricking people into giving away passwords or payment details.',
    learn_more: { text: 'About phishing', url: 'https://www.antiphishing.org/' },
  },
  UNWANTED_SOFTWARE: {
    warning: 'The destination may offer programs that change your browser or device against your wishes.',
    learn_more: {
      text: 'About unwanted software',
      url: 'https://www.google.com/about/company/unwanted-software-policy.html',
    },
  },
};

export function advisoryOf(types: ThreatType[]): Advisory {
  return {
    threats: types.map((type) => ({ type, ...WARNINGS[type] })),
    attribution: {
      text: 'Advisory provided by Google',
      url: 'https://cloud.google.com/web-risk/docs/advisory',
    },
    notice: 'Google can miss an unsafe site, and can list a safe one by mistake.',
  };
}

/** For a client that shows only text, such as a problem's `detail`. */
export function advisoryAsText({ threats, attribution, notice }: Advisory): string {
  const linked = ({ text, url }: TextLink): string => `${text}: ${url}`;
  const warnings = threats.map(({ warning, learn_more }) => `${warning} (${linked(learn_more)})`);
  return [...warnings, notice, linked(attribution)].join(' ');
}
