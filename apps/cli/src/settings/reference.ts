import * as z from 'zod';
import { settingsByTopic } from './settings';

const INTRODUCTION = `# Settings

<!-- Written by \`npm run docs\` from apps/cli/src/settings. -->

Settings are environment variables that start with \`SHORTHOP_\`. Any of them can come from a file instead, such as a
mounted secret: set \`SHORTHOP_SECRET_FILE\` to its path. An empty value counts as unset. A wrong value stops the start
with one line that names it. "Local" means that \`HOST\` and \`PUBLIC_URL\` are both loopback.
`;

function tableOf(shape: z.ZodRawShape): string {
  const { properties = {} } = z.toJSONSchema(z.object(shape), { io: 'input' });
  const rows = Object.entries(properties).map(([name, schema]) => {
    const { default: fallback, description = '' } = schema as { default?: string; description?: string };
    return `| \`${name}\` | ${fallback ? `\`${fallback}\`` : ''} | ${description} |\n`;
  });
  return `| \`SHORTHOP_…\` | Default | Meaning |\n| --- | --- | --- |\n${rows.join('')}`;
}

export function settingsReference(): string {
  const topics = Object.entries(settingsByTopic).map(
    ([topic, shape]) => `\n## ${topic}\n\n${tableOf(shape)}`,
  );
  return INTRODUCTION + topics.join('');
}
