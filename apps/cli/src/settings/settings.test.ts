import { devNull } from 'node:os';
import { readSettings } from './settings';

test.each([
  ['value', { SHORTHOP_WEB_RISK_KEY: ' ' }],
  ['file', { SHORTHOP_WEB_RISK_KEY_FILE: devNull }],
])('an empty %s counts as unset', (_, env) => {
  expect(readSettings(env).WEB_RISK_KEY).toBeUndefined();
});
