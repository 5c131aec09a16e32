import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { packageFile } from '../../src/core/package-files.ts';
import { decodePicture } from '../../src/core/picture.ts';
import { mirroir } from '../rigs/cli.ts';
import { scratch } from '../rigs/context.ts';
import { DEMO_PHONE } from '../rigs/phone.ts';

const ROUNDS = Number(process.env.TRUST_ROUNDS ?? 50);
const SECRET = 'planted-7c41-secret';
const env = { DEMO_PASSWORD: SECRET };
const REPORTS = ['--json', 'out/run.json', '--junit', 'out/run.xml', '--html', 'out/run.html', '--screenshot-dir', 'out'];

function demoCopy() {
  const cwd = scratch();
  cpSync(packageFile('scenarios/demo'), join(cwd, 'scenarios'), { recursive: true });
  return cwd;
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((entry) =>
    entry.isFile() ? [join(entry.parentPath, entry.name)] : [],
  );

/** Every file is whole, and none holds the secret. */
async function expectSound(cwd, { stdout, stderr }) {
  expect(stdout + stderr).not.toContain(SECRET);
  for (const file of filesIn(cwd)) {
    const content = readFileSync(file, 'latin1');
    expect(content.includes(SECRET), file).toBe(false);
    expect(file).toMatch(/\.(yaml|json|xml|html|png|jpg|log)$/);
    if (file.endsWith('.json')) JSON.parse(content);
    if (file.endsWith('.xml')) expect(content).toMatch(/<\/testsuites>\s*$/);
    if (file.endsWith('.html')) expect(content).toMatch(/<\/html>\s*$/);
    if (/\.(png|jpg)$/.test(file)) await decodePicture(file);
  }
}

test(`${ROUNDS} rounds, live and compiled, with random app delays and busy cores, make the same taps`, async () => {
  const taps = new Map();
  const server = createServer(async (request, response) => {
    taps.get(request.url).push(await text(request));
    response.writeHead(200, { 'access-control-allow-origin': '*' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  async function round(cwd, seed, jitter, ...args) {
    const log = `/${taps.size}`;
    taps.set(log, []);
    const device = `web:${DEMO_PHONE}?log=http://127.0.0.1:${server.address().port}${log}&jitter=${jitter}&seed=${seed}`;
    const run = await mirroir([...args, '--device', device], { cwd, env });
    expect.soft(run.exit, `${args[1]}, seed ${seed}: ${run.stdout}`).toBe(0);
    await expectSound(cwd, run);
    return taps.get(log);
  }
  const compiled = demoCopy();
  const wanted = await round(compiled, 0, 0, 'compile', 'scenarios');
  expect(wanted).not.toContain('(nothing)');

  // More runs at once than there are cores keep those busy.
  const seeds = Array.from({ length: ROUNDS }, (_, i) => i + 1).values();
  async function lane() {
    const cwd = scratch();
    cpSync(compiled, cwd, { recursive: true });
    for (const seed of seeds) {
      // The HTML report has every frame read for the secret, which takes a third of the time.
      const reports = seed % 5 ? REPORTS.slice(0, 4) : REPORTS;
      expect.soft(await round(cwd, seed, 400, 'test', '--no-compiled', ...reports), `live, seed ${seed}`).toEqual(wanted);
      expect.soft(await round(cwd, seed, 400, 'test', ...reports), `compiled, seed ${seed}`).toEqual(wanted);
    }
  }
  await Promise.all(Array.from({ length: 2 * availableParallelism() }, lane));
});

const childrenOf = (pid) =>
  execFileSync('ps', ['-e', '-o', 'pid=,ppid='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .flatMap(([child, parent]) => (parent === pid ? [child] : []));

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test.each(
  fc.sample(fc.tuple(fc.constantFrom('Ctrl-C', 'a killed browser'), fc.integer({ min: 0, max: 6000 })), {
    seed: 5,
    numRuns: Math.ceil(ROUNDS / 2),
  }),
)('%s, %i ms into a run, leaves whole reports and no process', async (fault, ms) => {
  const cwd = demoCopy();
  const run = mirroir(['test', '--update-compiled', '--repeat-each', '5', '-v', '--device', `web:${DEMO_PHONE}`, ...REPORTS], {
    cwd,
    env,
  });
  await expect.poll(() => childrenOf(run.child.pid), { timeout: 60_000 }).not.toEqual([]);
  await sleep(ms);
  const children = childrenOf(run.child.pid);
  if (fault === 'Ctrl-C') run.child.kill('SIGINT');
  else for (const pid of children) process.kill(pid, 'SIGKILL');
  const ended = await run;
  expect(ended.exit, ended.stdout + ended.stderr).toBe(fault === 'Ctrl-C' ? 130 : 3);
  expect(['json', 'xml', 'html'].filter((kind) => !existsSync(join(cwd, `out/run.${kind}`)))).toEqual([]);
  await expectSound(cwd, ended);
  expect(children.filter(isAlive)).toEqual([]);
});

test.skipIf(process.platform !== 'linux' || process.getuid() !== 0).each([4, 40, 120])(
  'a disk that is full after %i KB is exit 3, with no half-written file',
  async (size) => {
    const cwd = demoCopy();
    const out = join(cwd, 'out');
    mkdirSync(out);
    execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${size}k`, 'tmpfs', out]);
    onTestFinished(() => execFileSync('umount', [out]));
    const run = await mirroir(['test', '--device', `web:${DEMO_PHONE}`, ...REPORTS], { cwd, env });
    expect([run.exit, run.stdout + run.stderr]).toEqual([3, expect.stringContaining('ENOSPC')]);
    await expectSound(cwd, run);
  },
);
