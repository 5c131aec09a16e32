import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { packageFile } from '../../../src/core/package-files.ts';
import { mirroir } from '../cli.ts';
import { scratch } from '../context.ts';
import { DEMO_PHONE } from '../phone.ts';
import { iphoneFor } from './iphone.ts';

/** The demo phone behind the board, and the CLI in a project that has the demo scenario `name`. */
export async function demoProject(t, pointer, name) {
  const phone = await iphoneFor(t, { url: `${DEMO_PHONE}?edges=1`, ios: { absolute: pointer === 'absolute' } });
  const [cwd, env, file] = [phone.project(), { ...phone.env, HOME: scratch() }, `${name}.yaml`];
  copyFileSync(packageFile(`scenarios/demo/${file}`), join(cwd, file));
  async function run(...args) {
    const { exit, stdout, stderr } = await mirroir([...args, '--device', 'iphone'], { cwd, env });
    expect(exit, stdout + stderr).toBe(0);
    return stdout;
  }
  return {
    run,
    compile: () => run('compile', file),
    /** Gives the scenario's entry in the JSON report. */
    async test() {
      await run('test', file, '--json', 'report.json');
      return JSON.parse(readFileSync(join(cwd, 'report.json'), 'utf8')).scenarios[0];
    },
  };
}
