import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { toolNameOf } from '../../src/app/permissions.ts';
import { connect } from '../../src/index.ts';
import { stepNamed } from '../../src/steps/registry.ts';
import { project, startAgent } from '../rigs/agent.ts';
import { NO_ADB, openAndroid } from '../rigs/android/index.ts';
import { LAUNCHER } from '../rigs/android/system.ts';
import { mirroir } from '../rigs/cli.ts';

const FILES = {
  '~/.mirroir-mcp/permissions.json': { deny: ['reset_app'], blockedApps: ['Shop'] },
  '.mirroir-mcp/permissions.json': { allow: ['*', 'reset_app'], deny: ['press_back'], blockedApps: [] },
  'app.apk': 'package com.example.new',
};

/** Each rule, with a step that breaks it and the refusal. */
const RULES = [
  ['deny', 'back', {}, 'press_back is denied'],
  ["the home file's deny", 'reset_app', { app: 'Settings' }, 'reset_app is denied'],
  ['allow, whose * has no file tools', 'install_app', { file: 'app.apk' }, 'install_app is not allowed'],
  ['blockedApps', 'launch', { app: 'com.example.shop' }, '"Shop" is blocked'],
];

describe.skipIf(NO_ADB)('permissions on an Android phone', () => {
  let rig;
  let place;
  /** The commands that change the phone. */
  const acts = () => rig.calls.filter(([tool, verb]) => ['input', 'am'].includes(tool) || (tool === 'pm' && verb !== 'path'));

  beforeAll(async () => {
    rig = await openAndroid({ url: null, physical: { width: 270, height: 600 } });
    place = project(FILES);
  });
  afterAll(() => rig?.close());
  beforeEach(() => {
    rig.calls.length = 0;
    rig.state.front = LAUNCHER;
  });

  async function agentWith(options) {
    const agent = await startAgent({ device: rig.device, env: rig.env, ...options });
    onTestFinished(agent.close);
    return agent;
  }
  function write(name, steps) {
    writeFileSync(join(place.cwd, name), JSON.stringify({ steps }));
    return name;
  }
  const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const cli = (args, input) =>
    mirroir([...args, '-d', rig.device], { cwd: place.cwd, env: { ...rig.env, HOME: place.home }, input });

  async function overMcp(callOf) {
    const agent = await agentWith({ place });
    return async (type, args) => (await agent.call(...callOf({ [type]: args }, type, args))).text;
  }
  async function inLibrary(use) {
    const phone = await connect(rig.device, { cwd: place.cwd, env: { ...process.env, ...rig.env, HOME: place.home } });
    onTestFinished(phone.close);
    return (type, args) => use(phone, type, args).then(JSON.stringify, (error) => `${error.code} ${error.message}`);
  }
  const said = ({ exit, stderr }) => (exit === 2 ? stderr : `exit ${exit}`);

  const ROUTES = {
    'a tool': () => overMcp((_, type, args) => [toolNameOf(stepNamed(type)), args]),
    run_steps: () => overMcp((step) => ['run_steps', { steps: [step] }]),
    'a block in run_steps': () => overMcp((step) => ['run_steps', { steps: [{ repeat: { times: 1, steps: [step] } }] }]),
    'a file that run_steps runs': () => overMcp((step) => ['run_steps', { steps: [{ run: write('part.yaml', [step]) }] }]),
    run_scenario: () => overMcp((step) => ['run_scenario', { name: write('flow.yaml', [step]) }]),
    'a method of the library': () => inLibrary((phone, type, args) => phone[camel(type)](args)),
    "the library's runScenario": () =>
      inLibrary((phone, type, args) => phone.runScenario(write('flow.yaml', [{ [type]: args }]))),
    'a verb': () => (type, args) => cli([type, ...Object.values(args)]).then(said),
    'a script': () => (type, args) => cli(['run'], `await ${camel(type)}(${JSON.stringify(args)})`).then(said),
  };

  it.each(Object.keys(ROUTES))(
    'every rule holds for %s',
    async (route) => {
      const send = await ROUTES[route]();
      for (const [rule, type, args, refusal] of RULES) expect(await send(type, args), rule).toContain(refusal);
      expect(acts()).toEqual([]);
      await send('launch', { app: 'Settings' });
      expect(rig.state.front).toBe('com.android.settings');
    },
    300_000,
  );

  it('refuses a whole list before its first gesture, and what measure would do', async () => {
    const agent = await agentWith({ files: { '.mirroir-mcp/permissions.json': { allow: ['home', 'measure'] } } });
    const refusalOf = async (steps) => (await agent.call('run_steps', { steps })).text;
    expect(await refusalOf(['home', { type: 'hello' }])).toContain('type_text is not allowed');
    expect(await refusalOf([{ measure: { launch: 'Settings', until: 'Wi-Fi' } }])).toContain('launch_app is not allowed');
    expect(acts()).toEqual([]);
  });

  it('refuses to act with no file, also for a tool that it did not list', async () => {
    const agent = await agentWith({ files: { 'scenarios/a.yaml': 'steps: [home]' } });
    for (const [name, args] of [
      ['press_home'],
      ['run_steps', { steps: ['home'] }],
      ['run_scenario', { name: 'a' }],
      ['shell', { command: 'id' }],
      ['save_scenario', { name: 'b' }],
      ['start_recording'],
    ])
      expect((await agent.call(name, args)).text).toMatch(/^Error \(forbidden\)/);
    expect(acts()).toEqual([]);
    expect(await agent.do('list_apps')).toContain('com.example.shop');
    expect(await agent.do('ui_dump')).toContain('<node text="Demo" />');
  });

  it('neither reads nor touches a blocked app that a person opened, and lets the agent leave it', async () => {
    const agent = await agentWith({ place, access: 'skip' });
    rig.state.front = 'com.example.shop';
    for (const [name, args] of [
      ['screenshot'],
      ['describe_screen'],
      ['ui_dump'],
      ['find', { text: 'Total' }],
      ['wait_for', { text: 'Total' }],
      ['tap', { x: 10, y: 10 }],
      ['type_text', { text: 'hello' }],
      ['shell', { command: 'true' }],
    ])
      expect(await agent.call(name, args), name).toMatchObject({
        images: [],
        text: expect.stringContaining('"Shop" is blocked'),
      });
    expect(acts()).toEqual([]);
    await agent.do('launch_app', { app: 'Settings' });
    for (const [name, args] of [
      ['open_url', { url: 'shop://cart' }],
      ['uninstall_app', { app: 'shop' }],
    ])
      expect((await agent.call(name, args)).text).toContain('"Shop" is blocked');
  });

  it('keeps describe from a blocked app too', async () => {
    rig.state.front = 'com.example.shop';
    expect(await cli(['describe'])).toMatchObject({ exit: 2, stderr: expect.stringContaining('"Shop" is blocked') });
  });

  it('offers the shell and file tools by name, within the project', async () => {
    const allow = ['shell', 'push_file', 'pull_file', 'install_app', 'uninstall_app'];
    const agent = await agentWith({
      files: { '.mirroir-mcp/permissions.json': { allow }, 'a.apk': FILES['app.apk'], '.env': 'A=1' },
    });
    const remote = join(rig.tmp, 'copy.apk');
    await agent.do('push_file', { local: 'a.apk', remote });
    expect(await agent.do('shell', { command: `cat ${remote}; exit 3` })).toBe('package com.example.new\nexit code 3');
    expect(await agent.do('pull_file', { remote })).toBe('Saved mirroir-test-results/copy.apk.');
    expect(readFileSync(join(agent.cwd, 'mirroir-test-results/copy.apk'), 'utf8')).toBe(FILES['app.apk']);
    await agent.do('install_app', { file: 'a.apk' });
    expect(rig.state.apps).toContain('com.example.new');
    await agent.do('uninstall_app', { app: 'com.example.new' });
    expect(rig.state.apps).not.toContain('com.example.new');

    for (const [name, args] of [
      ['push_file', { local: '.env', remote }],
      ['push_file', { local: join(place.cwd, 'app.apk'), remote }],
      ['install_app', { file: join(place.cwd, 'app.apk') }],
      ['pull_file', { remote, local: '../.mirroir-mcp/helpers.mjs' }],
      ['pull_file', { remote, local: join(agent.home, 'copy') }],
    ])
      expect((await agent.call(name, args)).text).toMatch(/^Error \(forbidden\)/);
    expect(existsSync(join(agent.home, 'copy'))).toBe(false);
  });
});
