import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { readPermissions } from '../../src/app/permissions.ts';
import { readTargets, resolveTarget } from '../../src/app/targets.ts';
import { Cli } from '../../src/cli/cli.ts';
import { commands } from '../../src/cli/commands/index.ts';
import { buildProgram } from '../../src/cli/program.ts';
import { addVerbs } from '../../src/cli/verbs.ts';
import { findProfile } from '../../src/models/profiles.ts';
import { modelContext } from '../models/context.ts';
import { mirroir } from '../rigs/cli.ts';
import { blocksIn, pages } from '../rigs/docs.ts';
import { writeProfile } from '../rigs/model-server.ts';
import { project } from '../rigs/pages.ts';
import { DEMO_PHONE } from '../rigs/phone.ts';

test('every link leads to a file', () => {
  const broken = pages.flatMap(({ file, text }) =>
    [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)]
      .filter(([, path]) => !existsSync(join(dirname(file), path)))
      .map(([, path]) => `${file}: ${path}`),
  );
  expect(broken).toEqual([]);
});

test('every command line is one that the CLI takes', async () => {
  const scripts = [...blocksIn('sh'), ...globSync('examples/ci/*').map((file) => readFileSync(file, 'utf8'))].join('\n');
  const lines = [...scripts.matchAll(/(?:^|npx )mirroir (.*?)(?: +[#|>].*)?$/gm)].map(([, line]) =>
    line.replace(/\$\{\{.*?\}\}|\$CI_\w+/g, '1'),
  );
  expect(lines.length).toBeGreaterThan(25);
  for (const line of lines) {
    const words = line.match(/"[^"]*"|'[^']*'|\S+/g).map((word) => word.replace(/^["']|["']$/g, ''));
    const program = await buildProgram(new Cli(), (name) => name === words[0]);
    if (!(words[0] in commands)) addVerbs(program, new Cli());
    const called = program.commands.find((command) => [command.name(), ...command.aliases()].includes(words[0]));
    for (const command of [called, ...called.commands]) command.action(() => {});
    await expect(program.parseAsync(words, { from: 'user' }), line).resolves.toBeDefined();
  }
});

test('every targets.json and permissions.json loads', async () => {
  const blocks = blocksIn('json').filter((block) => /"(targets|allow|deny|blockedApps)"/.test(block));
  expect(blocks.length).toBeGreaterThan(3);
  for (const block of blocks) {
    const workspace = { configDirs: [project({ [block.includes('"targets"') ? 'targets.json' : 'permissions.json']: block })] };
    expect(readPermissions(workspace).warnings).toEqual([]);
    for (const name of readTargets(workspace).entries.keys()) await resolveTarget(workspace, name);
  }
});

test('every whole scenario passes on the demo phone', async () => {
  const scenarios = blocksIn('yaml').filter((block) => /^steps:/m.test(block));
  const cwd = project(Object.fromEntries(scenarios.map((block, i) => [`scenarios/${i}.yaml`, block])));
  const { stdout, stderr } = await mirroir(['test', '--device', `web:${DEMO_PHONE}`], { cwd, env: { PASSWORD: 'hunter2-9f3k' } });
  expect(stdout, stderr).toContain(`\n${scenarios.length} passed in`);
});

test('every model profile loads', () => {
  const profiles = blocksIn('yaml', 'docs/models.md');
  const context = modelContext();
  for (const [i, block] of profiles.entries()) writeProfile(context.projectDir, `example-${i}`, block);
  expect(profiles.map((_, i) => findProfile(`example-${i}`, context).mode)).toEqual(['api', 'command']);
});
