import assert from 'node:assert';
import { cpSync, mkdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command, Site } from '@shorthop/cluster';
import { run, type Environment } from './programs';
import { copySource } from './source';

export interface Stage {
  from: string;
  name: string | undefined;
  steps: { instruction: string; text: string }[];
}

function readLines(file: string): string[] {
  const lines = readFileSync(file, 'utf8').replaceAll('\\\n', '').split('\n');
  return lines.filter((line) => line !== '' && !line.startsWith('#'));
}

export function readStages(): Stage[] {
  const stages: Stage[] = [];
  for (const line of readLines('Dockerfile')) {
    const [instruction = '', ...words] = line.split(' ');
    if (instruction === 'FROM') stages.push({ from: String(words[0]), name: words[2], steps: [] });
    else stages.at(-1)?.steps.push({ instruction, text: words.join(' ') });
  }
  return stages;
}

/** What the last stage says in its one instruction of this kind. */
export function imageSays(instruction: string): string {
  const said = readStages()
    .at(-1)
    ?.steps.filter((step) => step.instruction === instruction);
  assert(said?.length === 1, `the image should have one ${instruction}`);
  return String(said[0]?.text);
}

export const imageCommand = (instruction: string): Command =>
  JSON.parse(imageSays(instruction).replace(/^[^[]*/, '')) as Command;

/** The image's variables, with its paths moved under `root`. */
export function imageEnvironment(root: string, path: string): Environment {
  const pairs = imageSays('ENV').replaceAll('=/', `=${root}/`).split(' ');
  return Object.fromEntries(pairs.map((pair) => pair.replace('$PATH', path).split('=') as [string, string]));
}

async function copyContext(folder: string): Promise<void> {
  const [first, ...rules] = readLines('.dockerignore');
  assert(first === '*', '.dockerignore should leave out everything that it does not name');
  const named = rules.filter((rule) => rule.startsWith('!')).map((rule) => rule.slice(1));
  await copySource(folder, (file) => named.includes(String(file.split('/')[0])));
}

const DESCRIPTIONS = ['ENV', 'USER', 'VOLUME', 'EXPOSE', 'HEALTHCHECK', 'ENTRYPOINT', 'CMD'];

/** Carries out each stage in an empty folder that stands for its root, and resolves to the last one's. */
export async function buildWithoutEngine(site: Site, env: Environment): Promise<string> {
  const context = site.folder('context');
  await copyContext(context);
  const roots = new Map<string | undefined, string>();
  let root = '';

  for (const { name, steps } of readStages()) {
    root = site.folder('stage');
    let workdir = '/';
    const inside = (path: string): string => join(root, resolve(workdir, path));
    for (const { instruction, text } of steps) {
      if (instruction === 'WORKDIR') {
        workdir = resolve(workdir, text);
        mkdirSync(inside('.'), { recursive: true });
      } else if (instruction === 'COPY') {
        const stage = /--from=(\S+)/.exec(text)?.[1];
        const [from = '', to = ''] = text.split(' ').filter((word) => !word.startsWith('--'));
        const source = join(stage ? String(roots.get(stage)) : context, from);
        cpSync(source, inside(to), { recursive: true, verbatimSymlinks: true });
      } else if (instruction === 'RUN') {
        assert.doesNotMatch(text, /(^|[\s=])\//, 'an absolute path would be on this machine');
        await run(['sh', '-c', text], { cwd: inside('.'), env });
      } else {
        assert(DESCRIPTIONS.includes(instruction), `${instruction} cannot be carried out without an engine`);
      }
    }
    roots.set(name, root);
  }
  return root;
}
