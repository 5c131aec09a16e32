import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { packageFile } from '../../src/core/package-files.ts';
import { mirroir } from './cli.ts';
import { scratch } from './context.ts';

export const demoScenarios = () => readdirSync(packageFile('scenarios/demo')).filter((file) => file.endsWith('.yaml'));

/** A project with copies of the demo scenarios, whose default device is `target`. */
export function demoProject(target, env = {}) {
  const cwd = scratch();
  for (const file of demoScenarios()) cpSync(packageFile(`scenarios/demo/${file}`), join(cwd, file));
  mkdirSync(join(cwd, '.mirroir-mcp'));
  writeFileSync(join(cwd, '.mirroir-mcp/targets.json'), JSON.stringify({ default_target: 'phone', targets: { phone: target } }));
  const run = (...args) => mirroir(args, { cwd, env });

  async function pass(...args) {
    const { exit, stdout, stderr } = await run(...args);
    expect(exit, stdout + stderr).toBe(0);
  }
  /** Runs `mirroir test`, which must pass, and gives its scenarios' results. */
  async function passTest(...args) {
    await pass('test', ...args, '--json', 'report.json');
    return JSON.parse(readFileSync(join(cwd, 'report.json'), 'utf8')).scenarios;
  }
  return {
    cwd,
    run,
    passTest,
    write: (file, ...steps) =>
      writeFileSync(join(cwd, file), `name: ${file}\nsteps:\n${steps.map((step) => `  - ${step}\n`).join('')}`),
    /** Compiling is a live run. The replay after it must not read any text. */
    async passLiveAndCompiled(file) {
      await pass('compile', file);
      expect(await passTest(file)).toMatchObject([{ status: 'passed', mode: 'compiled', ocrCalls: 0 }]);
    },
  };
}
