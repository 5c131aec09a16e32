import { execFile, spawn, spawnSync } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { inject } from 'vitest';
import { packageFile } from '../../../src/core/package-files.ts';
import { scratch } from '../context.ts';

export const TOKEN = 'a-token-for-the-simulated-board';
const RESET_REASONS = ['power-on', 'brownout', 'watchdog'];
/** The sketch's includes that `arduino.h` stands in for. A developer's own secrets.h names a real computer, so it is left out. */
const HEADERS = ['USB', 'USBHID', 'WiFi', 'esp_random', 'esp_system', 'esp_task_wdt', 'lwip/sockets', 'tusb', 'secrets'];

export const lacksCompiler = () =>
  !process.env.CI && spawnSync('g++', ['-E', '-x', 'c', '-'], { input: '#include <mbedtls/md.h>' }).status !== 0;

let building;
async function build() {
  const program = join(inject('scratch'), 'hid_bridge');
  if (existsSync(program)) return program;
  const [sketch, cwd] = [packageFile('firmware/hid_bridge'), scratch()];
  const files = readdirSync(sketch).filter((name) => /\.(h|cpp|ino)$/.test(name));
  for (const name of files) copyFileSync(join(sketch, name), join(cwd, name));
  mkdirSync(join(cwd, 'lwip'));
  for (const name of HEADERS) writeFileSync(join(cwd, `${name}.h`), '');
  const sources = [packageFile('test/rigs/hid/arduino.h'), ...files.filter((name) => !name.endsWith('.h'))];
  writeFileSync(join(cwd, 'all.cpp'), sources.map((name) => `#include "${name}"\n`).join(''));
  const checks = ['-Wall', '-Wextra', '-Werror', '-fsanitize=undefined', '-fno-sanitize-recover', '-D_GLIBCXX_ASSERTIONS'];
  await promisify(execFile)('g++', ['-std=c++17', ...checks, '-I.', 'all.cpp', '-lmbedcrypto', '-o', 'board'], { cwd });
  renameSync(join(cwd, 'board'), program);
  return program;
}

/** A loopback port below the ephemeral range, which no other test's `listen(0)` can be given meanwhile. */
export async function freePort() {
  for (;;) {
    const port = 20_000 + Math.floor(Math.random() * 10_000);
    const server = createServer().listen(port, '127.0.0.1');
    if (!(await once(server, 'listening').catch(() => false))) continue;
    await new Promise((resolve) => server.close(resolve));
    return port;
  }
}

/** The real sketch, built for this computer. Emits `report` (id, bytes), `descriptor` and `power`. */
export async function startBoard(port, { token = TOKEN, serialNumber = 1, resetReason = 'power-on' } = {}) {
  building ??= build();
  const program = await building;
  const board = new EventEmitter();
  let child;
  let off = false;
  const boot = (reason) => {
    const env = { PORT: port, TOKEN: token, SERIAL_NUMBER: serialNumber, RESET_REASON: RESET_REASONS.indexOf(reason) };
    child = spawn(program, { env, stdio: ['pipe', 'pipe', 'inherit'] });
    child.stdin.on('error', () => {});
    createInterface({ input: child.stdout }).on('line', (line) => {
      const [name, hex] = line.split(' ');
      if (name === 'descriptor' || name === 'power') board.emit(name, Buffer.from(hex, 'hex'));
      else board.emit('report', Number(name), Buffer.from(hex, 'hex'));
    });
    child.on('close', (_, signal) => {
      if (!off && signal) boot(signal === 'SIGALRM' ? 'watchdog' : 'brownout');
    });
  };
  boot(resetReason);
  return Object.assign(board, {
    sleepPhone: () => child.stdin.write('s'),
    wakePhone: () => child.stdin.write('w'),
    hang: () => child.stdin.write('h'),
    reboot: () => child.kill('SIGKILL'),
    unplug() {
      off = true;
      child.kill('SIGKILL');
    },
  });
}
