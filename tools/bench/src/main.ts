import { mkdtemp, rm } from 'node:fs/promises';
import { cpus, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { Argument, InvalidArgumentError, program } from 'commander';
import { lineOf } from './figures';
import { optionTable, type Options } from './options';
import type { Scenario } from './scenario';
import { backup, importing } from './scenarios/bulk';
import { flood, soak } from './scenarios/endurance';
import { busy, steady, steadyCluster } from './scenarios/fixed-load';
import { greedy } from './scenarios/greedy';
import { overload } from './scenarios/overload';
import { listing, statistics } from './scenarios/queries';
import { clusterCreates, sizing } from './scenarios/sizing';
import { start } from './scenarios/start';
import { cluster, manyLinks, redirects } from './scenarios/throughput';

/** The two that take longest come last. */
const scenarios: Record<string, Scenario> = {
  redirects,
  start,
  steady,
  busy,
  flood,
  overload,
  greedy,
  cluster,
  'steady-cluster': steadyCluster,
  'cluster-creates': clusterCreates,
  sizing,
  listing,
  statistics,
  backup,
  import: importing,
  soak,
  'many-links': manyLinks,
};

const cleanUps: (() => unknown)[] = [];

async function cleanUp(): Promise<void> {
  for (const step of cleanUps.splice(0).reverse()) await step();
}

async function runScenario(name: string, scenario: Scenario, options: Options): Promise<void> {
  console.log(`\n${name}: ${scenario.about}`);
  const scratch = await mkdtemp(join(tmpdir(), 'shorthop-bench-'));
  cleanUps.push(() => rm(scratch, { recursive: true, force: true, maxRetries: 3 }));
  try {
    const figures = await scenario.measure({
      ...options,
      scratch,
      defer: (step) => void cleanUps.push(step),
    });
    console.log(figures.map(lineOf).join('\n'));
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  } finally {
    await cleanUp();
  }
}

function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

for (const [name, [byDefault, meaning]] of Object.entries(optionTable)) {
  const flag = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  program.option(`--${flag} <n>`, meaning, positiveInteger, byDefault);
}

for (const signal of ['SIGINT', 'SIGTERM'])
  process.once(signal, () => void cleanUp().finally(() => process.exit(1)));

await program
  .name('npm run bench --')
  .description('Measures the built Shorthop on loopback. Needs Linux and wrk.')
  .addArgument(
    new Argument('[scenarios...]', 'all of them, if none is named').choices(Object.keys(scenarios)),
  )
  .addHelpText(
    'after',
    [
      '\nScenarios:',
      ...Object.entries(scenarios).map(([name, { about }]) => `  ${name.padEnd(16)}${about}`),
    ].join('\n'),
  )
  .action(async (names: string[], options: Options) => {
    const gigabytes = Math.round(totalmem() / 2 ** 30);
    console.log(
      `${cpus().length} × ${cpus()[0]?.model ?? ''} (${process.arch}), ${gigabytes} GB, Node ${process.version}`,
    );
    for (const [name, scenario] of Object.entries(scenarios)) {
      if (names.length === 0 || names.includes(name)) await runScenario(name, scenario, options);
    }
  })
  .parseAsync();
