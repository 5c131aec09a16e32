import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { packageFile } from '../src/core/package-files.ts';
import { connect, MirroirError } from '../src/index.ts';
import { project } from './rigs/agent.ts';
import { DEMO_PHONE } from './rigs/phone.ts';

describe('inside Vitest', () => {
  const events = [];
  let phone;
  let cwd;

  beforeAll(async () => {
    const place = project();
    cwd = place.cwd;
    const env = { ...process.env, HOME: place.home };
    phone = await connect(`web:${DEMO_PHONE}`, { cwd, env, timeout: 60, onEvent: (event) => events.push(event) });
  });
  afterAll(() => phone.close());

  it('acts, looks and saves', async () => {
    expect(await phone.launch('Shop')).toMatchObject({ status: 'passed', title: 'launch "Shop"' });
    await phone.waitFor('Water Bottle');
    expect(await phone.find('Add')).toHaveLength(6);
    await phone.tap((await phone.describe()).elements.find(({ text }) => text === 'Add'));
    await phone.tap(['Basket', 'Cart']);
    await phone.waitFor('Total');
    expect([await phone.isVisible('Canvas Backpack'), await phone.isVisible('Desk Lamp')]).toEqual([true, false]);
    expect((await phone.remember({ as: 'shipping', right_of: 'Shipping' })).data).toEqual({ shipping: 'Free' });
    expect(await phone.screenshot('cart.png')).toEqual(readFileSync(join(cwd, 'cart.png')));
    expect((await phone.saveScenario('cart.yaml')).text).toContain(
      '- tap: { text: Add, right_of: Canvas Backpack }\n  - tap: Cart\n',
    );
    expect(events[0]).toMatchObject({ type: 'step_start', heading: { type: 'launch' } });
  });

  it("rejects with a masked error whose stack leads to the test's line", async () => {
    const failing = async () => void (await phone.waitFor(phone.secret('zebra-crossing'), { timeout: 0 }));
    const error = await failing().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(MirroirError);
    expect(error).toMatchObject({ code: 'not_found', stack: expect.stringContaining('library.test.ts') });
    expect(`${error.stack}${JSON.stringify([error, events])}`).not.toContain('zebra-crossing');
  });

  it('ends what runs when it is closed, and refuses more', async () => {
    const sleeping = expect(phone.sleep(3600)).rejects.toMatchObject({ code: 'interrupted' });
    await phone.close();
    await sleeping;
    await expect(phone.home()).rejects.toThrow('The device was closed');
  });
});

describe('as an installed package', () => {
  function install(files) {
    const { cwd, home } = project(files);
    mkdirSync(join(cwd, 'node_modules'));
    symlinkSync(packageFile('.'), join(cwd, 'node_modules/mirroir'));
    return (...args) =>
      promisify(execFile)(process.execPath, args, { cwd, env: { ...process.env, HOME: home }, timeout: 110_000 });
  }

  it('works in node:test, and lets the process end', async () => {
    const node = install({
      'a.test.mjs': `import { test } from 'node:test';
        import { connect } from 'mirroir';
        test('the home screen', async (t) => {
          const phone = await connect(${JSON.stringify(`web:${DEMO_PHONE}`)}, { timeout: 60 });
          t.after(phone.close);
          await phone.waitFor('Settings');
        });`,
    });
    expect((await node('--test', '--test-reporter=tap')).stdout).toContain('# pass 1');
  });

  it('has types that take what works and refuse what does not', async () => {
    const node = install({
      'tsconfig.json': {
        compilerOptions: {
          strict: true,
          noEmit: true,
          skipLibCheck: true,
          module: 'NodeNext',
          types: ['node'],
          typeRoots: [packageFile('node_modules/@types')],
        },
      },
      'a.mts': `import { connect } from 'mirroir';
        await using phone = await connect();
        await phone.tap('Add', { right_of: 'Bread' });
        await phone.tap({ x: 1, y: 2 });
        await phone.swipe('up');
        await phone.drag({ from: 'Apples', to: { x: 1, y: 2 } });
        await phone.draw([[0, 0], [1, 1]]);
        await phone.sleep(1);
        await phone.home();
        const code: number = (await phone.shell('id')).exitCode;
        // @ts-expect-error
        await phone.swipe('sideways');
        // @ts-expect-error
        await phone.tap({ txt: 'Add' });
        // @ts-expect-error
        await phone.launch(1);`,
    });
    expect((await node(packageFile('node_modules/typescript/bin/tsc')).catch((error) => error)).stdout).toBe('');
  });
});
