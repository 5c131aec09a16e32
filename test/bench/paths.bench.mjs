// Every command, step, MCP tool and library call that works in a browser, at the usual size and at ten times that,
// ranked by the time above its floor. A command's floor is a bare Node start, or a bare Playwright launch when it
// opens a page. A call's floor is the time that its gesture and its documented wait take.
// Usage: node test/bench/paths.bench.mjs [commands|library|mcp]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { packageFile } from '../../dist/core/package-files.js';
import { findBrowser } from '../../dist/drivers/web/browser.js';
import { connect } from '../../dist/index.js';
import { flow, timed, workshop } from './kit.mjs';

const RUNS = 3;
const VERDICT_MS = 350;
const { cwd, mirroir, run, write } = workshop();
// No benchmark may find or start the developer's own adb server.
process.env.ADB_SERVER_SOCKET = `localfilesystem:${join(cwd, 'no-adb')}`;
const env = { ...process.env, HOME: cwd };
const rows = [];
const line = ({ path, ms, above }) => `${path.padEnd(62)}${String(ms).padStart(9)}${String(above).padStart(9)}`;
function note(path, ms, floor = 0) {
  rows.push({ path, ms: Math.round(ms), above: Math.round(ms - floor) });
  console.log(line(rows.at(-1)));
}

const WORDS = 'Harbour Lantern Meadow Compass Orchard Granite Willow Ember Falcon Juniper'.split(' ');
const label = (i) => `${WORDS[i % 10]} ${WORDS[Math.floor(i / 10) % 10].toLowerCase()}`;
/** A heading that counts the touches, a field, and `count` labels in as many columns as keep them on the screen. */
const app = (count) => `<!doctype html><meta name=viewport content="width=device-width">
  <body style="font:${count > 30 ? 12 : 17}px Inter,sans-serif;margin:60px 12px"><h1 id=turn>Turn 0</h1>
  <input placeholder=Note style="font:inherit;padding:8px;width:90%">
  <div style="columns:${Math.ceil(count / 34)};margin-top:12px" onclick="turn.textContent = 'Turn ' + ++n; turn.style.background = n % 2 ? '#9cf' : '#fff'">
  ${Array.from({ length: count }, (_, i) => `<div style="height:${Math.min(48, 600 / Math.min(count, 34))}px">${label(i)}</div>`).join('')}</div>
  ${Array.from({ length: count }, (_, i) => `<p style="margin:30px 0">Line ${i}`).join('')}<p>The end</p><script>let n = 0</script>`;

const executablePath = await findBrowser(undefined, process.env);
write(
  'launch.mjs',
  `import { createRequire } from 'node:module';
  const { chromium } = createRequire(${JSON.stringify(packageFile('package.json'))})('playwright-core');
  const browser = await chromium.launch({ executablePath: ${JSON.stringify(executablePath)} });
  await (await browser.newPage()).screenshot();
  await browser.close();`,
);
const bare = await timed(9, () => run(process.execPath, ['-e', '0']));
const launch = await timed(RUNS, () => run(process.execPath, ['launch.mjs']));
console.log(`Floors: Node starts in ${Math.round(bare)} ms, and Playwright opens a page in ${Math.round(launch)} ms`);

async function command(size, words, floor, ...more) {
  // A failing scenario and a doctor's complaint are paths too.
  const work = () => mirroir([...words.split(' '), ...more]).catch((error) => (error.code === 1 ? error : Promise.reject(error)));
  note(`mirroir ${words}${size}`, await timed(size ? 1 : RUNS, work), floor);
}

async function commands(size, times, device) {
  if (!size) for (const words of ['--help', 'verbs', 'devices', 'doctor']) await command('', words, bare);
  write('fails.yaml', flow(['wait_for: { text: Nowhere, timeout: 0 }']));
  write('secret.yaml', flow(['tap: Note', 'type: ${PIN:-4821}', `tap: ${label(3)}`, 'wait_for: Turn 1']));
  write('script.mjs', "await waitFor('Note')");
  await mirroir(['compile', 'secret.yaml', '--device', device]);
  const onDevice = ['screenshot', 'describe', 'find Note', 'tap Note', 'run script.mjs', 'test fails.yaml', 'compile one.yaml'];
  for (const words of [
    ...onDevice,
    'test one.yaml --no-compiled',
    'test secret.yaml --html r.html',
    'test one.yaml --json r.json',
  ])
    await command(size, words, launch, '--device', device);
  const report = JSON.parse(readFileSync(join(cwd, 'r.json'), 'utf8'));
  write('many.json', JSON.stringify({ ...report, scenarios: Array(30 * times).fill(report.scenarios[0]) }));
  const alone = ['list', 'test --dry-run', 'describe --image screenshot.png', 'find Note --image screenshot.png'];
  for (const words of [...alone, 'merge-reports many.json --junit r.xml --html r.html']) await command(size, words, bare);
}

async function library(size, times, device) {
  const phone = await connect(device, { cwd, env });
  await phone.waitFor('Note');
  let turn = 0;
  const calls = {
    describe: [() => phone.describe()],
    find: [() => phone.find(label(turn++ % 10))],
    screenshot: [() => phone.screenshot()],
    tap: [() => phone.tap(label(turn++ % 10))],
    waitFor: [() => phone.waitFor(label(turn++ % 10))],
    assertVisible: [() => phone.assertVisible(label(turn++ % 10))],
    'tap, then describe': [() => phone.tap(label(1)).then(phone.describe)],
    'tap, then assertNotVisible': [() => phone.tap(label(2)).then(() => phone.assertNotVisible('Nowhere')), VERDICT_MS],
    'tap, then remember': [() => phone.tap(label(4)).then(() => phone.remember({ as: 'n', pattern: 'Turn (\\d+)' })), VERDICT_MS],
    'tap by a relation': [() => phone.tap(label(6), { below: label(5) })],
    doubleTap: [() => phone.doubleTap(label(turn++ % 10)), 100],
    longPress: [() => phone.longPress(label(turn++ % 10), { duration: 0.5 }), 500],
    'tap, type and clearText': [() => phone.run([{ tap: 'Note' }, { type: 'lorem ipsum '.repeat(times) }, 'clear_text'])],
    'home, then scrollTo': [() => phone.home().then(() => phone.scrollTo('The end', { max_scrolls: 30 })), 500 * times],
    'home, then waitFor': [() => phone.tap({ x: 300, y: 30 }).then(() => phone.run(['home', { wait_for: 'Note' }]))],
  };
  for (const [name, [call, floor]] of Object.entries(calls)) note(`library ${name}${size}`, await timed(RUNS, call), floor);
  await phone.close();
}

async function mcp(size, _times, device) {
  const client = new Client({ name: 'bench', version: '1' });
  const args = [packageFile('dist/cli/main.js'), 'mcp', '--yolo', '--device', device];
  const start = () => client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env, stderr: 'ignore' }));
  note(`mcp start and tools/list${size}`, await timed(1, () => start().then(() => client.listTools())), bare);
  let turn = 0;
  const calls = {
    'describe_screen, the first': () => ({}),
    describe_screen: () => ({}),
    screenshot: () => ({}),
    find: () => ({ text: label(turn++ % 10) }),
    tap: () => ({ text: label(turn++ % 10) }),
    run_scenario: () => ({ name: 'one.yaml' }),
    list_scenarios: () => ({}),
    status: () => ({}),
  };
  for (const [title, given] of Object.entries(calls)) {
    const [name, first] = title.split(',');
    const call = async () => {
      const { isError, content } = await client.callTool({ name, arguments: given() });
      if (isError) throw new Error(content[0].text);
    };
    note(`mcp ${title}${size}`, await timed(first ? 1 : RUNS, call), first ? launch - bare : 0);
  }
  await client.close();
}

const parts = [commands, library, mcp].filter(({ name }) => name === (process.argv[2] ?? name));
for (const times of [1, 10]) {
  const [size, device] = [times > 1 ? ' (x10)' : '', `web:app${times}.html`];
  write(`app${times}.html`, app(10 * times));
  for (let i = 0; i < 30 * times; i++) write(`scenarios/${i}.yaml`, flow(['launch: Shop', `tap: ${label(i)}`, 'home']));
  write('one.yaml', flow([`tap: ${label(3)}`, 'assert_visible: Turn 1']));
  for (const part of parts) await part(size, times, device);
}

console.log(`\n${line({ path: `The slowest of ${rows.length}`, ms: 'ms', above: 'above' })}`);
for (const row of rows.sort((a, b) => b.above - a.above).slice(0, 10)) console.log(line(row));
