import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startCloud } from '../rigs/appium/cloud.ts';
import { CHROMEDRIVER, freePort, lacksAppium, PHONE_BROWSER, startAppium, startServer } from '../rigs/appium/server.ts';
import { scratch } from '../rigs/context.ts';
import { demoProject, demoScenarios } from '../rigs/demo-project.ts';
import { DEMO_PHONE } from '../rigs/phone.ts';

const JAR = process.env.SELENIUM_SERVER_JAR;

describe.skipIf(lacksAppium)('through a real Appium server', () => {
  async function open() {
    const appium = await startAppium();
    onTestFinished(appium.close);
    return {
      appium,
      ...demoProject({ type: 'appium', address: appium.url, capabilities: await appium.capabilities(), url: DEMO_PHONE }),
    };
  }

  test.each(demoScenarios())('%s passes live and compiled', async (file) => {
    const { appium, passLiveAndCompiled } = await open();
    expect(await passLiveAndCompiled(file)).toMatchObject({ ocrCalls: 0 });
    expect(await appium.sessions()).toEqual([]);
  });

  test("a browser's other steps work, and each scenario starts afresh", async () => {
    const { write, passTest } = await open();
    const shopping = ['launch: Shop', 'assert_app: Shop', 'tap: Cart', 'assert_not_visible: Remove', 'back'];
    write('shop2.yaml', ...shopping, 'tap: { text: Add, right_of: Desk Lamp }', 'tap: Cart', 'wait_for: Remove');
    write(
      'text.yaml',
      'home',
      'press_key: cmd+3',
      'type: Régl',
      'wait_for: Top Hit',
      'clear_text',
      'assert_not_visible: Top Hit',
    );
    await passTest('shop2.yaml', 'text.yaml', '--repeat-each', '2');
  });

  test.each(['SIGINT', 'SIGTERM', 'SIGKILL'])('no session is left after %s', async (signal) => {
    const { appium, write, run } = await open();
    const sessions = () => expect.poll(async () => (await appium.sessions()).length, { timeout: 60_000 });
    write('wait.yaml', 'wait_for: Never');
    const running = run('test', 'wait.yaml', '--timeout', '100');
    await sessions().toBe(1);
    running.child.kill(signal);
    await running;
    await sessions().toBe(0);
  });
});

test('a key that the server repeats reaches no output', async () => {
  const refuse = () => Promise.reject([500, 'unknown error', 'No minutes left for the key s3cret-k3y']);
  const cloud = await startCloud({ login: 'ci:s3cret-k3y', answers: { pressKey: refuse } });
  onTestFinished(cloud.close);
  const { cwd, write, run } = demoProject(
    { type: 'appium' },
    { env: { MIRROIR_APPIUM_CAPABILITIES: '{"platformName":"Android"}', WDIO_LOG_LEVEL: 'trace' } },
  );
  write('home.yaml', 'home');
  const reports = ['--json', 'out/r.json', '--junit', 'out/r.xml'];
  const { stdout, stderr } = await run(
    'test',
    'home.yaml',
    '-v',
    ...reports,
    '--device',
    `appium:${cloud.url.replace('//', '//ci:s3cret-k3y@')}`,
  );
  const written = readdirSync(join(cwd, 'out')).map((file) => readFileSync(join(cwd, 'out', file), 'utf8'));
  expect(stdout).toContain('No minutes left');
  expect([stdout, stderr, ...written].join()).not.toContain('s3cret-k3y');
});

test.skipIf(!JAR)('a suite is shared over two sessions of a real Selenium Grid', async () => {
  const port = await freePort();
  const config = join(scratch(), 'grid.toml');
  writeFileSync(
    config,
    `[server]
host = "127.0.0.1"
bind-host = true
port = ${port}
[router]
username = "ci"
password = "grid-k3y"
[node]
detect-drivers = false
selenium-manager = false
max-sessions = 2
override-max-sessions = true
[[node.driver-configuration]]
display-name = "Chromium"
webdriver-executable = "${CHROMEDRIVER}"
max-sessions = 2
stereotype = '{"browserName": "chrome"}'
`,
  );
  const command = ['java', '-jar', JAR, 'standalone', '--config', config, '--tracing', 'false'];
  const grid = await startServer(`http://127.0.0.1:${port}`, command, { env: { SE_OFFLINE: 'true' }, login: 'ci:grid-k3y' });
  onTestFinished(grid.close);
  const target = {
    type: 'appium',
    address: grid.url,
    user: 'ci',
    key: '${GRID_KEY}',
    sessions: 2,
    capabilities: PHONE_BROWSER,
    url: DEMO_PHONE,
  };
  const results = await demoProject(target, { env: { GRID_KEY: 'grid-k3y' } }).passTest(...demoScenarios());
  expect(results).toHaveLength(demoScenarios().length);
  expect(new Set(results.map(({ device }) => device)).size).toBe(2);
  const { nodes } = await grid.ask('/status');
  expect(nodes[0].slots.map(({ session }) => session)).toEqual([null, null]);
});
