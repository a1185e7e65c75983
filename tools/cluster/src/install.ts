import { execFile, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT, TOOLS_DIR } from './paths';

/** A program and the arguments that always come first. */
export type Command = [string, ...string[]];

export const run = promisify(execFile);

const isOnPath = (program: string): boolean => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;

/** Installs the package if the program is missing and we are root, and returns the program's name. */
export function fromDebian(program: string, debianPackage: string): string {
  if (isOnPath(program)) return program;
  if (process.getuid?.() === 0 && isOnPath('apt-get')) {
    console.error(`Installing ${debianPackage}…`);
    spawnSync('apt-get', ['update', '-qq']);
    spawnSync('apt-get', ['install', '-y', '-qq', '--no-install-recommends', debianPackage]);
  }
  if (!isOnPath(program))
    throw new Error(`${program} is missing. On Debian: apt-get install ${debianPackage}`);
  return program;
}

const installations = new Map<string, Promise<string>>();

/** Fills a folder under .tools once. Its name appears last, as a link, so nobody finds half a download. */
function intoTools(name: string, fill: (folder: string) => Promise<unknown>): Promise<string> {
  async function install(): Promise<string> {
    const link = join(TOOLS_DIR, name);
    if (existsSync(link)) return link;
    process.stderr.write(`Installing ${name} into ${TOOLS_DIR}…\n`);
    const folder = `${link}.${process.pid}`;
    try {
      await fill(folder);
      await symlink(folder, link);
    } catch (error) {
      await rm(folder, { recursive: true, force: true });
      // Another process may have finished first.
      if (!existsSync(link)) throw error;
    }
    return link;
  }
  const installation = installations.get(name) ?? install();
  installations.set(name, installation);
  return installation;
}

/** Installs a conda-forge package, such as `nodejs=24`, and resolves to the folder that holds its `bin`. */
export function fromConda(spec: string, { emulated = false } = {}): Promise<string> {
  return intoTools(spec.replace(/=.*/, ''), async (prefix) => {
    if (!isOnPath('micromamba')) throw new Error(`Put micromamba on your PATH: it installs ${spec}.`);
    const foreign = emulated ? ['--platform', 'linux-64', 'sysroot_linux-64=2.28'] : [];
    const source = ['--override-channels', '-c', 'conda-forge'];
    await run('micromamba', ['create', '-q', '-y', '-p', prefix, ...source, ...foreign, spec], {
      env: emulated ? { ...process.env, CONDA_OVERRIDE_GLIBC: '2.36' } : process.env,
    });
  });
}

export function redisCommand(): Command {
  return [fromDebian('redis-server', 'redis-server')];
}

/** A program from a package that conda-forge lacks for Linux on Arm, where its x86-64 build runs under emulation. */
export async function condaCommand(spec: string, program: string): Promise<Command> {
  const emulated = process.platform === 'linux' && process.arch === 'arm64';
  const folder = await fromConda(spec, { emulated });
  const binary = join(folder, 'bin', program);
  if (!emulated) return [binary];
  const sysroot = join(folder, 'x86_64-conda-linux-gnu', 'sysroot');
  return [fromDebian('qemu-x86_64-static', 'qemu-user-static'), '-cpu', 'max', '-L', sysroot, binary];
}

export async function mongoCommand(program: 'mongod' | 'mongos'): Promise<Command> {
  return isOnPath('mongod') && isOnPath('mongos') ? [program] : condaCommand('mongodb=8.0', program);
}

/** A JVM with Kafka on its class path, sized for a small machine that runs much else. */
export async function kafkaCommand(): Promise<Command> {
  const java = fromDebian('java', 'openjdk-17-jre-headless');
  const jars = await intoTools('kafka', (folder) => {
    const pom = join(ROOT, 'tools', 'cluster', 'kafka', 'pom.xml');
    const goal = ['dependency:copy-dependencies', `-DoutputDirectory=${folder}`];
    return run(fromDebian('mvn', 'maven'), ['-q', '-B', '-f', pom, ...goal]);
  });
  const frugal = ['-Xmx384m', '-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-XX:-UsePerfData'];
  return [java, ...frugal, '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn', '-cp', join(jars, '*')];
}
