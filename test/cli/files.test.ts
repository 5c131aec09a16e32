import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { generatedFiles } from '../../scripts/generated.mjs';
import { loadSettings } from '../../src/app/settings.ts';
import { mirroir } from '../rigs/cli.ts';
import { project } from '../rigs/pages.ts';

test('the generated schemas and references are current: run npm run generate', async () => {
  for (const [path, content] of Object.entries(await generatedFiles())) expect(readFileSync(path, 'utf8'), path).toBe(content);
});

describe('settings', () => {
  const load = (files, flags = {}, env = {}, warn = () => {}) => {
    const cwd = project(files);
    return loadSettings(flags, [join(cwd, 'project'), join(cwd, 'home')], env, warn);
  };

  test('come from a flag, the project, the home, the environment, the default', () => {
    const files = {
      'project/settings.json': '\uFEFF{\r\n"timeout": 2, "clickHoldUs": "2"}\r\n',
      'home/settings.json': '{"clickHoldUs": 3, "keystrokeDelayUs": 3}',
    };
    const env = { MIRROIR_KEYSTROKE_DELAY_US: '4', MIRROIR_BROWSER: 'edge' };
    expect(load(files, { timeout: '1' }, env)).toEqual({
      timeout: 1,
      clickHoldUs: 2,
      keystrokeDelayUs: 3,
      browser: 'edge',
      headed: false,
      screenshotDir: 'mirroir-test-results',
    });
  });

  test('name what is wrong with them', () => {
    expect(() => load({ 'home/settings.json': '{\n"timeout": 1,\n}' })).toThrow(/settings.json:3: this is not valid JSON/);
    expect(() => load({}, { timeout: 'soon' })).toThrow('--timeout: timeout must be a number');
    expect(() => load({}, {}, { MIRROIR_TIMEOUT: '0' })).toThrow(/^MIRROIR_TIMEOUT: timeout must be > 0/);
    const warnings = [];
    load({ 'home/settings.json': '{"timout": 1}' }, {}, {}, (warning) => warnings.push(warning));
    expect(warnings).toEqual([expect.stringContaining('Did you mean "timeout"?')]);
  });
});

describe.concurrent('commands that need no device', () => {
  const suite = () =>
    project(
      Object.fromEntries(
        ['smoke', 'smoke, slow', 'slow', 'other'].map((tags, i) => [`scenarios/s${i}.yaml`, `tags: [${tags}]\nsteps: [home]`]),
      ),
    );
  const selected = async (...flags) =>
    (await mirroir(['test', '--dry-run', ...flags], { cwd: suite() })).stdout.match(/(?<=✓ )s\d/g);

  test('tags and shards select scenarios', async () => {
    expect(await selected('--tag', 'smoke,other', '--exclude-tag', 'slow')).toEqual(['s0', 's3']);
    expect(await selected('--shard', '2/2')).toEqual(['s1', 's3']);
  });

  test.each([
    [['test', '--tag', 'none'], 2, /No scenario is selected/],
    [['test', '--shard', '3/2'], 2, /i from 1 to n/],
    [['test', '--device', 'andriod'], 2, /Did you mean "android"/],
    [['test', '--device', 'web:none.html'], 2, /neither a URL nor a file/],
    [['test', '-e', 'hunter2'], 2, /^error: -e takes NAME=value\n$/],
    [['tset'], 2, /unknown command/],
    [['find', 'A', '--image', 'scenarios/s0.yaml'], 2, /Cannot read the picture/],
  ])('%j exits %i', async (args, exit, message) => {
    expect(await mirroir(args, { cwd: suite() })).toMatchObject({ exit, stderr: expect.stringMatching(message) });
  });

  test('every problem of every file, and every step that the device cannot do, comes at once', async () => {
    const cwd = project({ 'a.yaml': 'steps:\n  - tpa: A', 'b.yaml': 'steps:\n  - shake\n  - type: ${NOT_SET}' });
    const { exit, stderr } = await mirroir(['test', 'a.yaml', 'b.yaml', '--device', 'web:about:blank'], { cwd });
    expect([exit, stderr.match(/^\w\.yaml:\d+/gm).sort()]).toEqual([2, ['a.yaml:2', 'b.yaml:2', 'b.yaml:3']]);
  });

  test('a missing browser is exit 3, with reports', async () => {
    const cwd = suite();
    const { exit } = await mirroir(['test', '--device', 'web:about:blank', '--json', 'r.json', '--junit', 'r.xml'], {
      cwd,
      env: { MIRROIR_BROWSER: 'none' },
    });
    expect([exit, JSON.parse(readFileSync(join(cwd, 'r.json'), 'utf8')).status]).toEqual([3, 'error']);
    expect(readFileSync(join(cwd, 'r.xml'), 'utf8')).toContain('errors="1"');
  });

  test('init writes a scenario that loads and lists, and loses nothing when run again', async () => {
    const cwd = project({ '.gitignore': 'node_modules' });
    await mirroir(['init'], { cwd });
    const first = join(cwd, 'scenarios/first.yaml');
    expect(existsSync(join(cwd, 'scenarios', /\$schema=(.*)/.exec(readFileSync(first, 'utf8'))[1]))).toBe(true);
    expect(JSON.parse((await mirroir(['list', '--json'], { cwd })).stdout)).toMatchObject([
      { id: 'first', problems: 0, compiled: 'none' },
    ]);
    writeFileSync(first, 'mine');
    await mirroir(['init'], { cwd });
    expect([first, join(cwd, '.gitignore')].map((file) => readFileSync(file, 'utf8'))).toEqual([
      'mine',
      'node_modules\nmirroir-test-results/\n',
    ]);
  });
});
