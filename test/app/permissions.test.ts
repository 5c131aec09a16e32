import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Permissions, readPermissions } from '../../src/app/permissions.ts';
import { project } from '../rigs/agent.ts';

const FILE = '.mirroir-mcp/permissions.json';

function rulesOf(ofProject, ofHome) {
  const { cwd, home } = project({ ...(ofProject && { [FILE]: ofProject }), ...(ofHome && { [`~/${FILE}`]: ofHome }) });
  return readPermissions({ configDirs: [cwd, home].map((folder) => join(folder, '.mirroir-mcp')) });
}

const NAMES = ['screenshot', 'wait_for', 'tap', 'type', 'clear_state', 'save_scenario', 'install_app', 'push_file', 'shell'];
const LOOKING = NAMES.slice(0, 2);
const STAR = NAMES.slice(0, 6);
const without = (names, name) => names.filter((each) => each !== name);

describe('permissions.json', () => {
  it.each([
    ['no file, closed', 'closed', undefined, undefined, LOOKING],
    ['no file, open', 'open', undefined, undefined, NAMES],
    ['an allow list, open', 'open', { allow: ['tap'] }, undefined, [...LOOKING, 'tap']],
    ["a tool's name in any case", 'closed', { allow: ['Type_Text'] }, undefined, [...LOOKING, 'type']],
    ['a star', 'closed', { allow: ['*'] }, undefined, STAR],
    ['a star and the shell', 'closed', { allow: ['*', 'shell'] }, undefined, [...STAR, 'shell']],
    ['deny over allow', 'closed', { allow: ['*', 'type'], deny: ['type_text'] }, undefined, without(STAR, 'type')],
    ['a denied look', 'closed', { deny: ['screenshot'] }, undefined, ['wait_for']],
    ['a denied star', 'skip', { allow: ['tap'], deny: ['*'] }, undefined, LOOKING],
    ["the home file's allow", 'closed', { deny: [] }, { allow: ['tap'] }, [...LOOKING, 'tap']],
    ["the project's allow in its place", 'closed', { allow: [] }, { allow: ['*'] }, LOOKING],
    ["the home file's deny", 'closed', { allow: ['*', 'tap'], deny: [] }, { deny: ['tap'] }, without(STAR, 'tap')],
    ['skipping', 'skip', { allow: [] }, { deny: ['shell'] }, without(NAMES, 'shell')],
  ])('%s', (_, access, ofProject, ofHome, allowed) => {
    const permissions = new Permissions(rulesOf(ofProject, ofHome), access);
    expect(NAMES.filter((name) => permissions.allows(name))).toEqual(allowed);
  });

  it("adds the project's blocked apps to the home file's", () => {
    expect(rulesOf({ blockedApps: ['Mail'] }, { blockedApps: ['Wallet'] }).blockedApps).toEqual(['Mail', 'Wallet']);
  });

  it.each([
    [{ deny: ['shel'] }, 'deny names "shel"'],
    [{ blockedapps: ['Mail'] }, 'has no key "blockedapps"'],
    [{ deny: 'shell' }, 'deny must be a list'],
    ['{ "deny": ["shell"], }', 'not valid JSON'],
  ])('refuses %j, which would leave something open', (file, message) => {
    expect(() => rulesOf(file)).toThrow(message);
  });

  it('only warns of an unknown name in allow', () => {
    expect(rulesOf({ allow: ['swpie'] }).warnings).toEqual([expect.stringContaining('Did you mean "swipe"?')]);
  });
});
