import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageFile } from '../../../src/core/package-files.ts';
import { scratch } from '../../rigs/context.ts';

const example = readFileSync(packageFile('firmware/hid_bridge/secrets.example.h'), 'utf8');
const filled = example.replaceAll('CHANGE_ME', 'x');

test.each([
  ['3.1.0', filled, 0, /^compile --fqbn esp32:esp32:esp32s3:USBMode=default\S* --upload --port my-port \S+hid_bridge\n/],
  ['2.0.17', filled, 1, /version 3 of the ESP32 core/],
  ['4.0.0', filled, 1, /core install esp32:esp32@3\.\d+\.\d+\n/],
  ['3.1.0', example, 1, /replace each CHANGE_ME/],
  ['3.1.0', undefined, 1, /copy \S+secrets.example.h/],
])('flash.sh with core %s (%#)', (core, secrets, exit, output) => {
  const cwd = scratch();
  mkdirSync(join(cwd, 'hid_bridge'));
  copyFileSync(packageFile('firmware/flash.sh'), join(cwd, 'flash.sh'));
  if (secrets) writeFileSync(join(cwd, 'hid_bridge/secrets.h'), secrets);
  const cli = `#!/bin/sh\nif [ $1 = core ]; then echo 'esp32:esp32 ${core} 3.1.0 esp32'; else echo "$@"; fi`;
  writeFileSync(join(cwd, 'arduino-cli'), cli, { mode: 0o755 });
  const env = { PATH: `${cwd}:${process.env.PATH}` };
  const { status, stdout, stderr } = spawnSync('sh', ['flash.sh', 'my-port'], { cwd, env, encoding: 'utf8' });
  expect([status, stdout + stderr]).toEqual([exit, expect.stringMatching(output)]);
});
