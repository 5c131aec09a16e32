import { spawn } from 'node:child_process';
import { inject } from 'vitest';
import { packageFile } from '../../src/core/package-files.ts';
import { scratch } from './context.ts';

/** Starts the built CLI with a home folder of its own. Await it for `{ exit, stdout, stderr }`; `.child` is the process. */
export function mirroir(args, { cwd = scratch(), env = {}, input = '', timeoutMs = inject('cliTimeoutMs') } = {}) {
  const child = spawn(process.execPath, [packageFile('dist/cli/main.js'), ...args], {
    cwd,
    env: { ...process.env, HOME: scratch(), NO_COLOR: '1', ...env },
    timeout: timeoutMs,
  });
  child.stdin.on('error', () => {}).end(input);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const ended = new Promise((resolve) => child.on('close', (exit) => resolve({ exit, ...output })));
  return Object.assign(ended, { child, output });
}
