// Times mirroir's reader, tesseract.js and @gutenye/ocr-node on a folder of screenshots, and measures the reader's memory.
// Usage: node test/bench/perception.bench.mjs [FOLDER]. MIRROIR_BENCH_SCREENS also names the folder,
// which is otherwise ../shared/screens/images where that exists.
// GUTENYE_OCR names a folder, outside the project, in which `@gutenye/ocr-node` is installed.
import { execFileSync } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { decodePicture } from '../../dist/core/picture.js';
import { Progress } from '../../dist/core/progress.js';
import { requireLanguages } from '../../dist/vision/ocr/languages.js';
import { createReader } from '../../dist/vision/reader.js';

const GOALS = { label: 0.25, screen: 0.5, megabytes: 500 };
const LABELS_PER_SCREEN = 3;

const { values, positionals } = parseArgs({
  options: { engine: { type: 'string' }, every: { type: 'string', default: '1' } },
  allowPositionals: true,
});
const shared = fileURLToPath(new URL('../../../shared/screens/images', import.meta.url));
const folder = positionals[0] ?? process.env.MIRROIR_BENCH_SCREENS ?? (existsSync(shared) ? shared : undefined);
const host = { env: process.env, homeDir: homedir() };
const progress = new Progress();
const median = (list) => list.toSorted((a, b) => a - b)[list.length >> 1];

/** A child's peak memory. Where the system keeps no peak, its present size stands for it. */
const kilobytesOf = ({ pid }) =>
  Number(
    process.platform === 'linux'
      ? /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]
      : execFileSync('ps', ['-o', 'rss=', '-p', String(pid)]),
  );

async function timed(list, work) {
  const started = performance.now();
  const result = await work();
  list.push(performance.now() - started);
  return result;
}

// Every engine starts from the file, so decoding counts for all. A new reader has empty caches.
const engines = {
  async mirroir(files) {
    const times = { screen: [], label: [] };
    await createReader(host).warmUp(progress, []);
    for (const file of files) {
      const lines = await timed(times.screen, async () => createReader(host).read(progress, await decodePicture(file)));
      const labels = lines.filter(({ text }) => /\p{L}{2}/u.test(text));
      for (let turn = 0; turn < LABELS_PER_SCREEN && labels.length; turn++) {
        const { text } = labels[Math.floor(((turn + 0.5) / LABELS_PER_SCREEN) * labels.length)];
        await timed(times.label, async () =>
          createReader(host).find(progress, await decodePicture(file), { text }, { want: 'best' }),
        );
      }
    }
    return times;
  },
  async 'tesseract.js'(files) {
    const [{ folder: langPath, gzip }] = requireLanguages(['eng'], host);
    const worker = await (await import('tesseract.js')).createWorker('eng', 1, { langPath, gzip, cacheMethod: 'none' });
    const screen = [];
    for (const file of files) await timed(screen, () => worker.recognize(file, {}, { blocks: true }));
    await worker.terminate();
    return { screen, label: screen };
  },
  async '@gutenye/ocr-node'(files) {
    const entry = createRequire(join(resolve(process.env.GUTENYE_OCR), 'package.json')).resolve('@gutenye/ocr-node');
    const ocr = await (await import(pathToFileURL(entry))).default.create();
    const screen = [];
    for (const file of files) await timed(screen, () => ocr.detect(file));
    return { screen, label: screen };
  },
};

if (!folder) {
  console.log('perception: skipped, because no folder of screenshots is named (MIRROIR_BENCH_SCREENS)');
} else if (values.engine) {
  const names = readdirSync(folder).filter((name) => /\.(png|jpe?g)$/i.test(name));
  const files = names.filter((_, index) => index % Number(values.every) === 0).map((name) => join(folder, name));
  const children = [];
  subscribe('child_process', ({ process: child }) => children.push(child));
  const { screen, label } = await engines[values.engine](files);
  const living = children.filter((child) => child.connected);
  const kilobytes = living.reduce((sum, child) => sum + kilobytesOf(child), process.resourceUsage().maxRSS);
  console.log(JSON.stringify({ label: median(label), screen: median(screen), megabytes: kilobytes / 1024 }));
} else {
  // A process each, so that each one's memory is its own.
  const names = Object.keys(engines).filter((name) => name !== '@gutenye/ocr-node' || process.env.GUTENYE_OCR);
  const run = (name) => {
    const args = [fileURLToPath(import.meta.url), folder, '--engine', name, '--every', values.every];
    return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }).trim().split('\n').at(-1));
  };
  const results = Object.fromEntries(names.map((name) => [name, run(name)]));
  const row = (...cells) =>
    console.log(cells.map((cell, index) => (index ? String(cell).padStart(16) : cell.padEnd(20))).join(''));
  row('median', 'one label, ms', 'screen, ms', 'peak MB');
  for (const [name, { label, screen, megabytes }] of Object.entries(results))
    row(name, ...[label, screen, megabytes].map(Math.round));
  const [ours, peer] = [results.mirroir, results['tesseract.js']];
  const measured = { label: ours.label / peer.label, screen: ours.screen / peer.screen, megabytes: ours.megabytes };
  row('of tesseract.js', measured.label.toFixed(2), measured.screen.toFixed(2));
  row('goal', ...Object.values(GOALS));
  process.exitCode = Object.keys(GOALS).every((key) => measured[key] <= GOALS[key]) ? 0 : 1;
}
