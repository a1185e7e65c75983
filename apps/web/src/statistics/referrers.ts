export interface Row {
  name: string;
  clicks: number;
}

const withPrefixes = (domain: string, ...prefixes: string[]): string[] => [
  domain,
  ...['www', ...prefixes].map((prefix) => `${prefix}.${domain}`),
];

const GOOGLE_ENDINGS = (
  'co.uk de fr es it nl be ch at pl se dk no fi ie pt cz ro gr ru com.ua com.tr ca com.mx com.br com.ar cl com.co ' +
  'com.au co.nz co.in co.jp co.kr co.id com.hk com.tw com.sg com.ph co.th com.vn co.za com.ng com.eg co.il'
).split(' ');

/**
 * The hosts behind a name that people know. An Android app refers by its package name. A filter sends all of a
 * group's hosts, and the API takes 50 at most. Hosts are in lower case, so none can be taken for a group's name.
 */
export const REFERRER_GROUPS = new Map(
  Object.entries({
    Baidu: withPrefixes('baidu.com', 'm'),
    Bing: withPrefixes('bing.com', 'cn'),
    Bluesky: ['bsky.app', 'go.bsky.app', 'xyz.blueskyweb.app'],
    ChatGPT: ['chatgpt.com', 'chat.openai.com'],
    Discord: ['discord.com', 'discordapp.com', 'com.discord'],
    DuckDuckGo: withPrefixes('duckduckgo.com', 'html', 'lite'),
    Facebook: [...withPrefixes('facebook.com', 'm', 'l', 'lm', 'web', 'mbasic'), 'com.facebook.katana'],
    GitHub: ['github.com', 'gist.github.com'],
    Gmail: ['mail.google.com', 'com.google.android.gm'],
    Google: [
      ...withPrefixes('google.com'),
      'com.google.android.googlequicksearchbox',
      ...GOOGLE_ENDINGS.map((ending) => `www.google.${ending}`),
    ],
    'Hacker News': ['news.ycombinator.com'],
    Instagram: [...withPrefixes('instagram.com', 'l'), 'com.instagram.android'],
    LinkedIn: [...withPrefixes('linkedin.com'), 'lnkd.in', 'com.linkedin.android'],
    Messenger: [...withPrefixes('messenger.com', 'l'), 'com.facebook.orca'],
    'Microsoft Teams': ['teams.microsoft.com', 'teams.live.com', 'statics.teams.cdn.office.net'],
    Outlook: [
      'outlook.live.com',
      'outlook.office.com',
      'outlook.office365.com',
      'com.microsoft.office.outlook',
    ],
    Pinterest: [...withPrefixes('pinterest.com'), 'com.pinterest'],
    Reddit: [...withPrefixes('reddit.com', 'old', 'new', 'out'), 'com.reddit.frontpage'],
    Slack: ['slack.com', 'app.slack.com', 'com.slack'],
    Telegram: ['t.me', 'web.telegram.org', 'org.telegram.messenger'],
    Threads: [...withPrefixes('threads.com', 'l'), ...withPrefixes('threads.net', 'l')],
    TikTok: [...withPrefixes('tiktok.com'), 'com.zhiliaoapp.musically'],
    WhatsApp: ['web.whatsapp.com', 'l.wl.co', 'com.whatsapp'],
    X: ['t.co', ...withPrefixes('x.com'), ...withPrefixes('twitter.com', 'mobile'), 'com.twitter.android'],
    'Yahoo Mail': ['mail.yahoo.com'],
    YouTube: [...withPrefixes('youtube.com', 'm'), 'youtu.be', 'com.google.android.youtube'],
  }),
);

const groupsByHost = new Map(
  [...REFERRER_GROUPS].flatMap(([group, hosts]) => hosts.map((host) => [host, group] as const)),
);

/** The name of a host's group, or else the host. */
export const referrerName = (host: string): string => groupsByHost.get(host) ?? host;

export const hostsOf = (name: string): string[] => REFERRER_GROUPS.get(name) ?? [name];

/** Adds up each group's hosts. As in the API, most clicks come first and `other` last. */
export function groupReferrers(rows: Row[]): Row[] {
  const totals = new Map<string, number>();
  for (const { name, clicks } of rows) {
    totals.set(referrerName(name), (totals.get(referrerName(name)) ?? 0) + clicks);
  }
  const rank = ({ name, clicks }: Row): number => (name === 'other' ? -1 : clicks);
  return Array.from(totals, ([name, clicks]) => ({ name, clicks })).sort(
    (one, other) => rank(other) - rank(one),
  );
}
