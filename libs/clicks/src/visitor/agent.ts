import type { Agent } from '@shorthop/contracts';
import Bowser from 'bowser';
import { isbot } from 'isbot';
import { LRUCache } from 'lru-cache';

/** Real agents say what they are well within this, and the patterns' work grows with the length. */
const MAX_READ_LENGTH = 512;

export const BOT: Agent = { bot: true, device: 'unknown', browser: 'unknown', system: 'unknown' };

const DEVICES: Partial<Record<string, string>> = {
  desktop: 'desktop',
  mobile: 'phone',
  tablet: 'tablet',
  tv: 'other',
};

/** Browsers inside apps, which otherwise pass for the system's own. */
const APPS: [name: string, mark: RegExp][] = [
  ['Instagram', /\bInstagram \d/],
  ['Facebook', /\bFB(?:AN|AV|_IAB)\//],
  ['WeChat', /\bMicroMessenger\//],
  ['TikTok', /\b(?:musical_ly|BytedanceWebview)/],
  ['Snapchat', /\bSnapchat\/\d/],
  ['LinkedIn', /\[LinkedInApp\]/],
  ['Pinterest', /\[Pinterest\//],
  ['LINE', /\bLine\/\d/],
];

/**
 * Programs that fetch a link to check or preview it, and that `isbot` takes for people: Microsoft Office, PowerShell,
 * and the HTTP libraries of Android and of Apple's systems. A page inside an app has a `Mozilla/` agent.
 */
const TOOLS = [
  /\bms-office\b|\bMSOffice\b|^Microsoft Office\b|^Outlook-(?:iOS|Android)\b|PowerShell\//i,
  /^(?!Mozilla\/).*\b(?:Dalvik|CFNetwork|Darwin|Alamofire|Cronet)\//,
];

const KNOWN_BROWSERS = new Set(Object.values(Bowser.BROWSER_MAP));
const SHORT_NAMES: Partial<Record<string, string>> = {
  'Microsoft Edge': 'Edge',
  'Samsung Internet for Android': 'Samsung Internet',
};

function browserName(userAgent: string, parsed = ''): string {
  const app = APPS.find(([, mark]) => mark.test(userAgent));
  if (app) return app[0];
  // Bowser falls back on text from the header, which visitors choose.
  return KNOWN_BROWSERS.has(parsed) ? (SHORT_NAMES[parsed] ?? parsed) : 'other';
}

function parseAgent(userAgent: string): Agent {
  if (userAgent.trim() === '') return BOT;
  const parser = Bowser.getParser(userAgent, true);
  return {
    bot: isbot(userAgent) || TOOLS.some((tool) => tool.test(userAgent)),
    device: DEVICES[parser.getPlatformType()] ?? 'unknown',
    browser: browserName(userAgent, parser.getBrowserName()),
    system: parser.getOSName() || 'unknown',
  };
}

const byHeader = new LRUCache<string, Agent>({ max: 10_000 });
/** Equal descriptions are one object, so that a batch lists each once. The names are ours, so they are few. */
const distinct = new Map<string, Agent>();

export function describeAgent(userAgent: string): Agent {
  const header = userAgent.slice(0, MAX_READ_LENGTH);
  const cached = byHeader.get(header);
  if (cached) return cached;

  const parsed = parseAgent(header);
  const description = Object.values(parsed).join();
  const agent = distinct.get(description) ?? parsed;
  distinct.set(description, agent);
  // A slice would keep the whole header alive.
  byHeader.set(structuredClone(header), agent);
  return agent;
}
