import { execFile } from 'node:child_process';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { inject, vi } from 'vitest';
import { packageFile } from '../../../src/core/package-files.ts';
import { findProgram } from '../../../src/core/programs.ts';
import { scratch } from '../context.ts';
import { layoutTable } from './mac-layouts.ts';

export const lacksCompiler = !process.env.CI && (process.platform !== 'linux' || !findProgram(['g++'], process.env));

export const TERMINAL = {
  id: 7,
  pid: 70,
  layer: 0,
  shown: true,
  x: 0,
  y: 25,
  width: 1700,
  height: 1000,
  title: 'zsh',
  owner: 'Terminal',
  path: '/System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal',
  bundle: 'com.apple.Terminal',
};
/** On a Mac in French, which translates the app's name. */
export const MIRRORING = {
  ...TERMINAL,
  id: 9,
  pid: 90,
  x: 600,
  y: 100,
  width: 390,
  height: 844,
  title: 'Recopie de l’iPhone',
  owner: 'Recopie de l’iPhone',
  path: '/System/Applications/iPhone Mirroring.app/Contents/MacOS/iPhone Mirroring',
  bundle: 'com.apple.ScreenContinuity',
};

async function frameworks() {
  const file = join(inject('scratch'), 'frameworks.so');
  if (existsSync(file)) return file;
  const built = join(scratch(), 'frameworks.so');
  await promisify(execFile)('g++', [
    '-std=c++17',
    '-shared',
    '-fPIC',
    '-o',
    built,
    packageFile('test/rigs/desktop/frameworks.cpp'),
  ]);
  renameSync(built, file);
  return file;
}

/**
 * A Mac made of the stand-in frameworks. `windows` go front to back, and `controls` are the roles that they show.
 * Until `close`, this process passes for a Mac too; `env` does the same for others.
 */
export async function openMac({ darwin = '24.1.0', onEvent = (_event) => {}, ...initial } = {}) {
  const folder = scratch();
  const state = {
    windows: [TERMINAL, MIRRORING],
    controls: [],
    front: TERMINAL.pid,
    /** The process that has the keyboard, where that is not the front one. */
    keyboard: undefined,
    heldFlags: 0,
    accessibility: true,
    screenRecording: true,
    answering: true,
    activates: true,
    resumes: true,
  };
  function set(changes) {
    const { windows, controls, keyboard, ...settings } = Object.assign(state, changes);
    const rows = [
      ...Object.entries({ ...settings, keyboard: keyboard ?? state.front }),
      ...windows.map((window) => ['window', ...Object.keys(TERMINAL).map((key) => window[key])]),
      ...controls.map((role) => ['control', role]),
    ];
    const cell = (value) => (typeof value === 'boolean' ? Number(value) : value);
    writeFileSync(join(folder, 'next'), rows.map((row) => `${row.map(cell).join('\t')}\n`).join(''));
    renameSync(join(folder, 'next'), join(folder, 'state'));
  }
  function bringForward(pid) {
    const own = state.windows.filter((window) => window.pid === pid).map((window) => ({ ...window, shown: true }));
    const others = state.windows.filter((window) => window.pid !== pid);
    set({ front: pid, windows: [...own, ...others].sort((a, b) => b.layer - a.layer) });
  }

  const events = [];
  let offset = 0;
  function catchUp() {
    const fresh = readFileSync(join(folder, 'events')).subarray(offset).toString().split('\n').slice(0, -1);
    for (const line of fresh) {
      offset += line.length + 1;
      const event = JSON.parse(line);
      events.push(event);
      if (event.call === 'AXFrontmost' && state.activates) bringForward(event.pid);
      if (event.call === 'AXPress' && state.resumes) set({ controls: [] });
      onEvent(event);
    }
    return events;
  }

  set(initial);
  writeFileSync(join(folder, 'layouts'), layoutTable());
  writeFileSync(join(folder, 'events'), '');
  const env = {
    FAKE_MAC: folder,
    FAKE_FRAMEWORKS: await frameworks(),
    FAKE_DARWIN: darwin,
    NODE_OPTIONS: `--import ${new URL('as-mac.mjs', import.meta.url)}`,
  };
  const timer = setInterval(catchUp, 5);
  const spies = [vi.spyOn(os, 'platform').mockReturnValue('darwin'), vi.spyOn(os, 'release').mockReturnValue(darwin)];
  return {
    env,
    state,
    set,
    bringForward,
    events: catchUp,
    /** The input events posted so far. */
    posted: () => catchUp().filter(({ call }) => call === 'post'),
    close() {
      clearInterval(timer);
      for (const spy of spies) spy.mockRestore();
    },
  };
}
