import { relative } from 'node:path';
import { messageOf } from '@shorthop/platform';
import { down, up } from './local-cluster';
import { ENV_FILE } from './paths';

try {
  if (process.argv[2] === 'up') {
    await up();
    const file = relative(process.env.INIT_CWD ?? '.', ENV_FILE);
    console.log(`MongoDB, Redis and Kafka are ready. Their settings are in ${file}:`);
    for (const command of ['migrate', 'serve'])
      console.log(`  node --env-file=${file} dist/shorthop.js ${command}`);
  } else if (process.argv[2] === 'down') {
    await down();
    console.log('The servers are stopped and their data is deleted.');
  } else {
    throw new Error('Usage: npm run cluster -- up|down');
  }
} catch (error) {
  console.error(messageOf(error));
  process.exit(1);
}
