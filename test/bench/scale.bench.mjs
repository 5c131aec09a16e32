// Start-up, and how the costs grow: many scenarios, a long replay, a second device.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { flow, goal, median, timed, workshop } from './kit.mjs';

const { cwd, mirroir, run, write } = workshop();
const result = () => JSON.parse(readFileSync(join(cwd, 'run.json'), 'utf8'));

const bare = await timed(21, () => run(process.execPath, ['-e', '0']));
goal(`--help, against a bare Node start (${Math.round(bare)} ms)`, (await timed(21, () => mirroir(['--help']))) / bare, 2);

for (const count of [1000, 10_000]) {
  for (let i = 0; i < count; i++) {
    const steps = [
      'launch: Shop',
      `tap: { text: Add, right_of: Item ${i} }`,
      'tap: Email',
      'type: ${USER:-ada}',
      'press_key: return',
      `scroll_to: Row ${i}`,
    ];
    const block = 'condition:\n      if_visible: Later\n      then:\n        - tap: Later';
    write(
      `suite-${count}/${i % 50}/${i}.yaml`,
      `name: Flow ${i}\ntags: [a, b]\n${flow([...steps, block, 'wait_for: Done', 'screenshot: end'])}`,
    );
  }
  goal(
    `--dry-run of ${count} scenarios of 10 steps`,
    (await timed(3, () => mirroir(['test', '--dry-run', `suite-${count}`]))) / 1000,
    count / 500,
    ' s',
  );
}

// Each tap shows the next page, after the delay in the address.
write(
  'app.html',
  `<!doctype html><meta name=viewport content="width=device-width"><body style="font:17px Inter,sans-serif;margin:60px 16px"><script>
  let n = 0;
  const show = () => document.body.innerHTML = '<h1>Chapter ' + n + '</h1><p>Account Details<p>Network Options<p style="margin-top:' + (20 + n % 9 * 40) + 'px">Open part ' + n;
  onclick = () => setTimeout(() => show(n++), Number(location.hash.slice(1)));
  show();
  </script>`,
);
const pages = (count) =>
  flow(Array.from({ length: count }, (_, n) => [`tap: Open part ${n}`, `assert_visible: Chapter ${n + 1}`]).flat());
write('peak.cjs', "process.on('exit', () => require('fs').writeFileSync('peak', String(process.resourceUsage().maxRSS / 1024)))");

const replays = [];
for (const steps of [50, 200]) {
  write('long.yaml', pages(steps / 2));
  await mirroir(['compile', 'long.yaml', '--device', 'web:app.html']);
  await mirroir(['test', 'long.yaml', '--device', 'web:app.html', '--json', 'run.json'], {
    NODE_OPTIONS: `--require ${join(cwd, 'peak.cjs')}`,
  });
  const [scenario] = result().scenarios;
  const stepMs = scenario.steps.reduce((sum, { durationMs }) => sum + durationMs, 0) / steps;
  const megabytes = Number(readFileSync(join(cwd, 'peak'), 'utf8'));
  console.log(
    `replay of ${steps} steps: ${stepMs.toFixed(1)} ms a step, ${Math.round(megabytes)} MB, ${scenario.ocrCalls} OCR calls`,
  );
  replays.push({
    stepMs,
    megabytes,
    firstTapMs: scenario.durationMs - scenario.steps.slice(1).reduce((sum, { durationMs }) => sum + durationMs, 0),
  });
}
const [short, long] = replays;
goal('cost of a step, 200 steps against 50', long.stepMs / short.stepMs, 1.15);
goal('peak memory, 200 steps against 50', long.megabytes / short.megabytes, 1.25);
goal('compiled file, for each step', statSync(join(cwd, 'long.compiled.json')).size / 200, 1024, ' B');
goal(
  'from a ready browser to the first tap, page load included',
  median(replays.map(({ firstTapMs }) => firstTapMs)),
  300,
  ' ms',
);

for (let i = 0; i < 8; i++) write(`slow/${i}.yaml`, pages(3));
const suite = (devices) =>
  timed(1, () => mirroir(['test', 'slow', ...Array.from({ length: devices }, () => ['--device', 'web:app.html#1000']).flat()]));
goal('a suite bound by app delays, two devices against one', (await suite(2)) / (await suite(1)), 0.6);
