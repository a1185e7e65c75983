import { writeFileSync } from 'node:fs';
import { settingsReference } from './reference';

writeFileSync('docs/settings.md', settingsReference());
