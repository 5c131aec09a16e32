import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { actionList } from '../../src/app/actions.ts';
import { commands } from '../../src/cli/commands/index.ts';
import { decodePicture } from '../../src/core/picture.ts';
import { namesOf, stepDefinitions } from '../../src/steps/registry.ts';
import { project } from '../rigs/agent.ts';
import { mirroir } from '../rigs/cli.ts';
import { DEMO_PHONE } from '../rigs/phone.ts';

const on = (screen) => ['--device', `web:${DEMO_PHONE}#dev.mirroir.${screen}`];

describe('verbs', () => {
  it('share no name with a command, but for run', () => {
    const names = [...stepDefinitions.flatMap(namesOf), ...actionList.map(({ name }) => name)];
    expect(names.filter((name) => name in commands)).toEqual(['run']);
  });

  it('take the bare field as an argument and the rest as flags', async () => {
    const { exit, stdout } = await mirroir([
      'tap',
      'Add',
      '--right-of',
      'Desk Lamp',
      '--timeout',
      '60',
      '--json',
      '--screen',
      ...on('shop'),
    ]);
    const { status, steps, screen } = JSON.parse(stdout);
    expect([exit, status, steps]).toMatchObject([0, 'passed', [{ type: 'tap', title: 'tap "Add" right of "Desk Lamp"' }]]);
    expect(screen.map(({ text }) => text)).toContain('1 item chosen');
  });

  it('save a screenshot', async () => {
    const { cwd } = project();
    expect(await mirroir(['screenshot', 'shots/now.png', ...on('shop')], { cwd })).toMatchObject({
      exit: 0,
      stdout: 'shots/now.png\n',
    });
    expect(await decodePicture(join(cwd, 'shots/now.png'))).toMatchObject({ width: 390, height: 844 });
  });

  it('never repeat what they type', async () => {
    expect(await mirroir(['type-text', 'hunter22', ...on('login')])).toEqual({ exit: 0, stdout: '✓ type\n', stderr: '' });
  });

  it('report bad input before looking for a device, as JSON when asked', async () => {
    const { exit, stdout } = await mirroir(['swipe', 'upp', '--json']);
    expect([exit, JSON.parse(stdout).failure]).toMatchObject([
      2,
      { code: 'bad_input', message: expect.stringContaining('"up"') },
    ]);
  });

  it('run a few steps, and exit 1 at one that fails', async () => {
    const steps = ['tap: { text: Cart, timeout: 60 }', 'wait_for: { text: Zebra, timeout: 0 }', 'home'];
    expect(await mirroir(['steps', ...steps, ...on('shop')])).toMatchObject({
      exit: 1,
      stdout: '✓ tap "Cart"\n✗ wait_for "Zebra"\n- home\n',
      stderr: expect.stringContaining('error: "Zebra"'),
    });
  });
});

describe('mirroir run', () => {
  it("gives a script the phone, its arguments and both folders' helpers, and waits for what it started", async () => {
    const { cwd, home } = project({
      '~/.mirroir-mcp/helpers.mjs': 'export const greeting = "hello"; export const front = () => "overridden";',
      '.mirroir-mcp/helpers.mjs': 'export const front = async () => (await currentApp()).name;',
      'task.mjs': 'console.log(greeting, await front(), args); phone.home(); front().then(console.log);',
    });
    const outcome = await mirroir(['run', 'task.mjs', 'a', ...on('shop')], { cwd, env: { HOME: home } });
    expect(outcome).toMatchObject({ exit: 0, stdout: "hello Shop [ 'a' ]\nShop\n" });
  });

  it.each([
    ['throw new Error(`wrong ${process.env.CODE}`)', 1, /^error: Error: wrong •••\n\s+at \(stdin\):1/],
    ['tap({ txt: "not awaited" })', 2, /^error: tap has no key "txt"/],
  ])('ends with the failure of a script on stdin: %s', async (input, exit, stderr) => {
    const outcome = await mirroir(['run', '--secret', 'CODE', ...on('shop')], { input, env: { CODE: 'sesame-99' } });
    expect(outcome).toMatchObject({ exit, stderr: expect.stringMatching(stderr) });
  });
});
