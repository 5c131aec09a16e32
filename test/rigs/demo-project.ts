import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { packageFile } from '../../src/core/package-files.ts';
import { mirroir } from './cli.ts';
import { scratch } from './context.ts';

export const demoScenarios = () => readdirSync(packageFile('scenarios/demo')).filter((file) => file.endsWith('.yaml'));

/**
 * A project with copies of the demo scenarios and a home folder of its own, whose default device is `target`.
 * `page` is the demo phone behind that device, where the rig can reach it.
 */
export function demoProject(target, { env, page } = {}) {
  const [cwd, HOME] = [scratch(), scratch()];
  for (const file of demoScenarios()) cpSync(packageFile(`scenarios/demo/${file}`), join(cwd, file));
  mkdirSync(join(cwd, '.mirroir-mcp'));
  writeFileSync(join(cwd, '.mirroir-mcp/targets.json'), JSON.stringify({ default_target: 'phone', targets: { phone: target } }));
  const run = (...args) => mirroir(args, { cwd, env: { HOME, ...env } });
  const results = () => JSON.parse(readFileSync(join(cwd, 'report.json'), 'utf8')).scenarios;
  const controlsUsed = async () => (await page?.evaluate('phone.events.splice(0)')) ?? [];

  /** Runs a command, which must pass, and gives what it printed. */
  async function pass(...args) {
    const { exit, stdout, stderr } = await run(...args);
    expect(exit, stdout + stderr).toBe(0);
    return stdout + stderr;
  }
  /** Runs `mirroir test`, which must pass, and gives its scenarios' results. */
  async function passTest(...args) {
    await pass('test', ...args, '--json', 'report.json');
    return results();
  }
  return {
    cwd,
    run,
    pass,
    passTest,
    results,
    write(file, ...steps) {
      writeFileSync(join(cwd, file), `name: ${file}\nsteps:\n${steps.map((step) => `  - ${step}\n`).join('')}`);
      return file;
    },
    /** Compiling is the live run. The replay must use the same controls, and its result is returned. */
    async passLiveAndCompiled(file) {
      await pass('compile', file);
      const live = await controlsUsed();
      expect(live).not.toContain('(nothing)');
      const log = await pass('test', file, '--verbose', '--json', 'report.json');
      const [replay] = results();
      expect(await controlsUsed()).toEqual(live);
      expect(replay).toMatchObject({ status: 'passed', mode: 'compiled' });
      const healed = replay.steps.filter((step) => step.healed).map(({ line }) => line);
      if (healed.length || replay.ocrCalls) console.log(`${file} was replayed with ${replay.ocrCalls} OCR calls:\n${log}`);
      return { ...replay, healed };
    },
  };
}
