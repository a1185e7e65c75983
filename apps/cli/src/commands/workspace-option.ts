import { Option } from 'commander';

export function workspaceOption(): Option {
  return new Option(
    '-w, --workspace <name or id>',
    "the workspace (default: the key's, or else your personal one)",
  );
}
