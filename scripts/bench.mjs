// Runs the benchmarks in test/bench, one at a time: all of them, or those named (`npm run bench -- flow android`).
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';

const names = readdirSync('test/bench').flatMap((file) => /^(.*)\.bench\.mjs$/.exec(file)?.[1] ?? []);
const wanted = process.argv.length > 2 ? process.argv.slice(2) : names;
const missed = wanted.filter((name) => {
  if (!names.includes(name)) throw new Error(`There is no benchmark "${name}". There are: ${names.join(', ')}.`);
  console.log(`\n== ${name}`);
  return spawnSync(process.execPath, [`test/bench/${name}.bench.mjs`], { stdio: 'inherit' }).status !== 0;
});
console.log(missed.length ? `\nGoals missed: ${missed.join(', ')}` : '\nAll goals met.');
process.exitCode = missed.length ? 1 : 0;
