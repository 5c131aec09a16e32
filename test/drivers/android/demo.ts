import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { packageFile } from '../../../src/core/package-files.ts';
import { mirroir } from '../../rigs/cli.ts';
import { scratch } from '../../rigs/context.ts';

/** Runs the CLI on the rig's phone, in a folder that holds the demo scenarios. */
export function demoProject(rig) {
  const cwd = scratch();
  cpSync(packageFile('scenarios/demo'), cwd, { recursive: true });
  const start = (...args) => mirroir([...args, '--device', rig.device], { cwd, env: rig.env });
  const report = () => JSON.parse(readFileSync(join(cwd, 'report.json'), 'utf8')).scenarios[0];

  /** The controls that the phone saw used. */
  async function pass(...args) {
    const { exit, stdout, stderr } = await start(...args);
    expect(exit, stdout + stderr).toBe(0);
    return rig.glass.page.evaluate('phone.events.splice(0)');
  }

  /** Compiling is the live run. The replay must use the same controls, and is returned. */
  async function passLiveAndCompiled(file) {
    const live = await pass('compile', file);
    expect(live).not.toContain('(nothing)');
    expect(await pass('test', file, '--json', 'report.json')).toEqual(live);
    expect(report()).toMatchObject({ status: 'passed', mode: 'compiled' });
    return report();
  }

  return { cwd, start, report, passLiveAndCompiled };
}
