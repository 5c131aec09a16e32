import { existsSync, mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { standsAlone } from '../../src/app/aiming.ts';
import { toolNameOf } from '../../src/app/permissions.ts';
import { decodePicture } from '../../src/core/picture.ts';
import { findProgram } from '../../src/core/programs.ts';
import { stepDefinitions } from '../../src/steps/registry.ts';
import { elementsIn, startAgent } from '../rigs/agent.ts';
import { DEMO_PHONE } from '../rigs/phone.ts';

const SECRET = 'tiger-4711-lily';

describe('the tool list', () => {
  async function listOf(options) {
    const agent = await startAgent(options);
    onTestFinished(agent.close);
    return (await agent.client.listTools()).tools;
  }

  it('only looks by default', async () => {
    const tools = await listOf();
    expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
    expect(tools.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['describe_screen', 'screenshot', 'ui_dump', 'wait_for']),
    );
  });

  it('has a tool for each step, and stays small', async () => {
    const tools = await listOf({ access: 'skip' });
    expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(stepDefinitions.filter(standsAlone).map(toolNameOf)));
    expect(tools.find(({ name }) => name === 'shell').annotations).toEqual({ readOnlyHint: false, destructiveHint: true });
    expect(JSON.stringify(tools).length).toBeLessThan(24_000);
  });

  it('leaves out what the named device cannot do', async () => {
    const names = (await listOf({ access: 'skip', device: `web:${DEMO_PHONE}` })).map(({ name }) => name);
    expect(['tap', 'ui_dump', 'shell', 'shake'].filter((name) => names.includes(name))).toEqual(['tap']);
  });
});

describe('on the demo phone', () => {
  let agent;
  let inputs;
  const open = (screen) => agent.do('open_url', { url: `#dev.mirroir.${screen}` });

  beforeAll(async () => {
    agent = await startAgent({
      access: 'skip',
      device: 'phone',
      variables: { SHOP_TOKEN: SECRET },
      env: { PRIVATE_NOTE: 'for no model' },
      files: {
        '.mirroir-mcp/targets.json': {
          targets: {
            phone: { type: 'web', url: DEMO_PHONE, scale: 2 },
            slow: { type: 'web', url: `${DEMO_PHONE}?delay=1500` },
            other: { type: 'web', url: `${DEMO_PHONE}#dev.mirroir.shop` },
          },
        },
        '.mirroir-mcp/permissions.json': { blockedApps: ['mail'] },
        'scenarios/in.yaml':
          'description: ${PRIVATE_NOTE}\nsteps:\n  - tap: Password\n  - type: plain-secret\n  - type: ${PIN:-908172}',
        'scenarios/peek.yaml': 'steps: [{tap: Mail}, {remember: {as: all, pattern: ".+"}}]',
        'scenarios/shop.yaml': 'steps: [{launch: Shop}, {assert_visible: "${ITEM}"}]',
        'settings.yaml': 'database: not-for-a-model',
        '~/outside.yaml': 'private_key_name: 1',
      },
    });
    inputs = [];
    agent.handsets.onOpen.add((handset) => handset.onInput.add((input) => inputs.push(input)));
  });
  afterAll(() => agent.close());

  it('gives pictures whose pixels are the x and y of its text, also on a dense screen', async () => {
    const { text, images } = await agent.call('describe_screen');
    expect(text).toMatch(/^Screen 591x1280 /);
    for (const image of [...images, ...(await agent.call('screenshot')).images])
      expect(await decodePicture(image)).toMatchObject({ width: 591, height: 1280 });
    expect(await agent.call('describe_screen', { skip_ocr: true })).toMatchObject({
      text: 'Screen 591x1280',
      images: [images[0]],
    });
    const [{ x, y }] = elementsIn(text, 'Shop');
    expect(await agent.do('find', { text: ['shop', 'Calendar'] })).toBe(`"shop": ${x},${y} Shop\n"Calendar": not found`);
    await agent.do('tap', { x, y });
    await agent.do('assert_app', { app: 'Shop' });
  });

  it('reads an unchanged screen once', async () => {
    await agent.do('wait_for', { text: 'Desk Lamp' });
    const first = await agent.do('describe_screen');
    const { reader } = agent.handsets.all[0].session;
    const before = reader.ocrCalls;
    expect([await agent.do('describe_screen'), reader.ocrCalls]).toEqual([first, before]);
  });

  it('taps the one of several equal labels that an id names, and refuses that id afterwards', async () => {
    const { id } = elementsIn(await agent.do('describe_screen'), 'Add')[1];
    await agent.do('tap', { id });
    await agent.do('wait_for', { text: '1 item chosen' });
    const sent = inputs.length;
    const stale = await agent.call('tap', { id });
    expect(stale).toMatchObject({ isError: true, text: expect.stringContaining(`The screen has changed since ${id} was read`) });
    expect([elementsIn(stale.text, 'Add').length, inputs.length]).toEqual([6, sent]);
    expect(await agent.do('run_steps', { steps: '- tap: Cart\n- wait_for: Total' })).toMatch(/Desk Lamp\n.*Remove\n/);
  });

  it.each([
    ['tap', {}, 'needs one of'],
    ['tap', { txt: 'Add' }, 'Did you mean "text"?'],
    ['tap', { text: 'Add', x: 1, y: 1 }, 'only one of'],
    ['tap', { x: 5000, y: 1 }, 'off the screen'],
    ['tap', { x: 5 }, 'x and y go together'],
    ['tap', { id: 'e99999' }, 'There is no element'],
    ['assert_not_visible', { text: ['a', 'b'] }, 'one text'],
    ['press_key', { key: 'retrun' }, 'return'],
    ['tpa', {}, 'Did you mean "tap"?'],
    ['shake', {}, 'cannot do shake'],
    ['run_steps', { steps: ['home', 'shake'] }, 'cannot do shake'],
    ['run_steps', { steps: ['home', { tpa: 'x' }] }, 'step 2: There is no step "tpa"'],
    ['run_scenario', { name: 'shop' }, 'ITEM is not set'],
  ])('refuses %s %j before any gesture', async (name, args, message) => {
    const sent = inputs.length;
    expect(await agent.call(name, args)).toMatchObject({ isError: true, text: expect.stringContaining(message) });
    expect(inputs.length).toBe(sent);
  });

  it("takes the original tools' arguments", async () => {
    expect(await agent.do('launch_app', { name: 'Settings' })).toContain('ok launch "Settings"');
    await agent.do('swipe', { from_x: 300, from_y: 960, to_x: 300, to_y: 640, duration_ms: 100 });
    expect(inputs.at(-1).gesture).toMatchObject({ kind: 'swipe', from: { y: 0.75 }, to: { y: 0.5 }, ms: 100 });
  });

  it('queues parallel calls in order, and cancels one that runs and one that waits', async () => {
    const abort = new AbortController();
    const sent = inputs.length;
    const steps = [];
    const options = { signal: abort.signal, onprogress: ({ message }) => steps.push(message) };
    const cancelled = Promise.allSettled([
      agent.call('run_steps', { steps: [{ sleep: 3600 }, 'home'] }, options),
      agent.call('press_home', {}, options),
    ]);
    await expect.poll(() => steps, { timeout: 60_000 }).toEqual(['sleep 3600']);
    expect(await agent.do('status')).toContain('Busy with 2 calls');
    const later = Promise.all([0.2, 0].map((seconds) => agent.do('sleep', { seconds })));
    abort.abort();
    expect((await cancelled).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
    const [first, second] = (await later).map((text) => Number(/\(step (\d+)\)/.exec(text)[1]));
    expect([second, inputs.length]).toEqual([first + 1, sent]);
  });

  it('stops a list at a failure unless told to go on', async () => {
    const steps = [{ wait_for: { text: 'Zebra', timeout: 0 } }, { sleep: 0 }];
    expect((await agent.call('run_steps', { steps })).text).toMatch(
      /^FAILED wait_for "Zebra"\nskipped sleep 0\nError \(not_found\)/,
    );
    expect(await agent.call('run_steps', { steps, keep_going: true })).toMatchObject({
      isError: true,
      text: expect.stringContaining('\nok sleep 0\n'),
    });
  });

  it('types a secret by its name, and shows it in no text or picture', async () => {
    await open('login');
    await agent.do('tap', { text: 'Email' });
    await agent.do('type_text', { text: '${SHOP_TOKEN}' });
    await agent.do('wait_for', { text: '${SHOP_TOKEN}' });
    const [{ x, y }] = elementsIn(await agent.do('describe_screen'), '•••');
    const { data, width } = await decodePicture((await agent.call('screenshot')).images[0]);
    expect(Math.max(...data.subarray((y * width + x - 40) * 3, (y * width + x + 40) * 3))).toBe(0);
    expect(await agent.do('find', { text: 'tiger' })).toBe('"tiger": not found');
    expect((await agent.call('remember', { as: 'part', pattern: 'ti(.{4})' })).text).toContain('while the screen shows a secret');
  });

  it('fills in no variable of the environment', async () => {
    await agent.do('type_text', { text: '${PRIVATE_NOTE}', clear: true });
    const replies = [
      await agent.do('describe_screen'),
      await agent.do('list_scenarios'),
      await agent.do('get_scenario', { name: 'in' }),
    ];
    expect(replies[0]).toMatch(/PRIVATE.NOTE/);
    expect(replies.join()).not.toMatch(/for no model|plain-secret|908172/);
    expect((await agent.call('run_steps', { steps: '- type: ${PRIVATE_NOTE}' })).text).toContain('PRIVATE_NOTE is not set');
  });

  it('knows a password field that was tapped by its place', async () => {
    const [{ x, y }] = elementsIn(await agent.do('describe_screen'), 'Password');
    await agent.do('tap', { x, y: y + 30 });
    expect(await agent.do('type_text', { text: 'by-its-place' })).toContain('ok type "•••"');
  });

  it('keeps to the project and its devices', async () => {
    const outside = join(agent.home, 'outside.yaml');
    mkdirSync(join(agent.home, 'elsewhere'));
    symlinkSync(join(agent.home, 'elsewhere'), join(agent.cwd, 'scenarios/link'));
    for (const [name, args] of [
      ['get_scenario', { name: outside }],
      ['run_scenario', { name: outside }],
      ['run_steps', { steps: [{ run: outside }] }],
      ['tap', { image: outside }],
      ['open_url', { url: pathToFileURL(outside).href }],
      ['open_url', { url: outside }],
      ['launch_app', { app: pathToFileURL(outside).href }],
      ['screenshot', { device: `web:${outside}` }],
      ['switch_target', { target: `web:${outside}` }],
      ['run_steps', { steps: [{ target: `web:${outside}` }] }],
      ['save_scenario', { name: '../escape' }],
      ['save_scenario', { name: 'link/escape' }],
    ]) {
      expect((await agent.call(name, args)).text, JSON.stringify(args)).toMatch(/^Error \(forbidden\)/);
    }
    expect((await agent.call('get_scenario', { name: 'settings.yaml' })).text).toContain('is not a scenario');
    expect((await agent.call('save_scenario', { name: 'shop' })).text).toContain('scenarios/shop.yaml exists');
    expect(readdirSync(join(agent.home, 'elsewhere'))).toEqual([]);
  });

  it.each([
    ['tap', { text: 'Mail' }],
    ['open_url', { url: '#dev.mirroir.mail' }],
    ['run_steps', { steps: [{ tap: 'Mail' }, { swipe: 'up' }], keep_going: true }],
    ['run_scenario', { name: 'peek' }],
  ])('leaves a blocked app that %s opens, and tells nothing of it', async (name, args) => {
    await agent.do('press_home');
    const sent = inputs.length;
    const { text, isError } = await agent.call(name, args);
    expect([isError, text]).toEqual([true, expect.stringContaining('"mail" is blocked, so it was left for the home screen')]);
    expect(text).not.toMatch(/Inbox|unread/i);
    expect([await agent.do('current_app'), inputs.length]).toEqual([expect.stringMatching(/^Home/), sent + 2]);
  });

  it.each([
    ['touches', { tap: 'Inbox' }],
    ['reads', { wait_for: 'Inbox' }],
  ])('refuses a step that %s a blocked app which is slow to open', async (_, step) => {
    const sent = inputs.length;
    const { text } = await agent.call('run_steps', { device: 'slow', steps: [{ tap: 'Mail' }, step, 'press_home'] });
    expect(text).toContain('"mail" is blocked, so it was left');
    expect(inputs.slice(sent).map(({ kind }) => kind)).toEqual(['touch', 'other']);
  });

  it('runs a scenario with its variables', async () => {
    expect(await agent.do('run_scenario', { name: 'shop', env: { ITEM: 'Desk Lamp' } })).toMatch(/^shop: passed \(live/);
  });

  it('drives a second device by name, by a step, and after a switch', async () => {
    await agent.do('press_home');
    expect(await agent.do('describe_screen', { device: 'other' })).toMatch(/^Screen 390x844.*Desk Lamp/s);
    expect(await agent.do('run_steps', { steps: [{ target: 'other' }, { assert_app: 'Shop' }] })).toContain('Screen 591x1280');
    expect(await agent.do('list_devices')).toMatch(/^phone \(web, the default, in use\)$.*^other \(web, in use\)$/ms);
    await agent.do('switch_target', { target: 'other' });
    expect(await agent.do('current_app')).toMatch(/^Shop/);
    expect(await agent.do('get_orientation')).toBe('portrait');
  });

  it.skipIf(!process.env.CI && !findProgram(['ffmpeg'], process.env))('records a video into the results folder', async () => {
    await agent.do('start_recording', { name: '../../clip' });
    expect((await agent.call('start_recording')).text).toContain('already running');
    await agent.do('swipe', { direction: 'up' });
    expect(await agent.do('stop_recording')).toBe('Saved mirroir-test-results/other/clip.mp4');
    expect(statSync(join(agent.cwd, 'mirroir-test-results/other/clip.mp4')).size).toBeGreaterThan(1000);
    expect(existsSync(join(agent.cwd, 'clip.mp4'))).toBe(false);
  });

  it('checks its health with the device that it has open', async () => {
    expect(await agent.do('check_health')).toMatch(/^pass device: other gave a 390x844 frame/m);
  });
});
