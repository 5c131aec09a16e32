import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { packageFile } from '../../../src/core/package-files.ts';
import { mirroir } from '../cli.ts';
import { scratch } from '../context.ts';
import { openMirroring } from './iphone-mirroring.ts';
import { openDesktop } from './x11.ts';

/** A project with the demo scenarios, whose default target is `target`, written as the original tool would. */
export function projectFor(target, env) {
  const cwd = scratch();
  cpSync(packageFile('scenarios/demo'), cwd, { recursive: true });
  mkdirSync(join(cwd, '.mirroir-mcp'));
  writeFileSync(join(cwd, '.mirroir-mcp/targets.json'), JSON.stringify({ default_target: 'desk', targets: { desk: target } }));
  const cli = (...args) => mirroir(args, { cwd, env });

  async function run(file, ...flags) {
    const result = await cli('test', file, '--json', 'result.json', ...flags);
    expect(result.exit, result.stdout + result.stderr).toBe(0);
    return JSON.parse(readFileSync(join(cwd, 'result.json'), 'utf8')).scenarios[0];
  }
  return {
    cli,
    run,
    write(...steps) {
      writeFileSync(join(cwd, 'steps.yaml'), `name: Steps\nsteps:\n${steps.map((step) => `  - ${step}\n`).join('')}`);
      return 'steps.yaml';
    },
    /** Compiling is a live run. */
    async passesLiveAndCompiled(file) {
      const compiled = await cli('compile', file);
      expect(compiled.exit, compiled.stdout + compiled.stderr).toBe(0);
      expect(await run(file)).toMatchObject({ status: 'passed', mode: 'compiled' });
    },
  };
}

/** The demo phone behind each driver, for the length of a test. */
export const DEMO_PROJECTS = {
  async window() {
    const desktop = await openDesktop();
    onTestFinished(desktop.close);
    const { page } = await desktop.showPage();
    const keys = { home: 'ctrl+h', app_switcher: 'cmd+2', spotlight: 'ctrl+space' };
    return {
      page,
      strays: [],
      ...projectFor({ type: 'generic-window', window_title_contains: 'Demo Phone', keys }, desktop.env),
    };
  },
  async mirroring() {
    const { page, strays, env, close } = await openMirroring();
    onTestFinished(close);
    return { page, strays, ...projectFor({ type: 'iphone-mirroring' }, env) };
  },
};
