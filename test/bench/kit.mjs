// What the benchmarks of the command line share.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { packageFile } from '../../dist/core/package-files.js';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const flow = (steps) => `steps:\n${steps.map((step) => `  - ${step}\n`).join('')}`;

/** A folder that goes when the process does, and ways to fill it and run programs in it. */
export function workshop() {
  const cwd = mkdtempSync(join(tmpdir(), 'mirroir-bench-'));
  process.on('exit', () => rmSync(cwd, { recursive: true, force: true }));
  const run = (program, args, env) =>
    promisify(execFile)(program, args, { cwd, env: { ...process.env, HOME: cwd, ...env }, maxBuffer: 1 << 28 });
  return {
    cwd,
    run,
    mirroir: (args, env) => run(process.execPath, [packageFile('dist/cli/main.js'), ...args], env),
    write(path, text) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    },
  };
}

/** The median time of `work`, in milliseconds. */
export async function timed(runs, work) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const started = performance.now();
    await work();
    times.push(performance.now() - started);
  }
  return median(times);
}

/** Prints a figure beside its goal, and fails the process when it is over. */
export function goal(what, value, most, unit = '') {
  const shown = (number) => `${Number(number.toPrecision(3))}${unit}`;
  console.log(`${what.padEnd(52)} ${shown(value).padStart(9)}  (goal ${shown(most)})${value > most ? '  MISSED' : ''}`);
  if (value > most) process.exitCode = 1;
}
