// What a warm describe_screen of an unchanged screen costs an MCP client, beside one capture by the same driver.
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { withDevice } from '../../dist/app/devices.js';
import { Workspace } from '../../dist/app/workspace.js';
import { packageFile } from '../../dist/core/package-files.js';
import { Progress } from '../../dist/core/progress.js';
import { goal, median, timed, workshop } from './kit.mjs';

const RUNS = 21;
const { cwd } = workshop();
const progress = new Progress();

/** The pause keeps a call from being served by the last one's frame. */
async function spaced(work) {
  const times = [];
  for (let run = 0; run < RUNS; run++) {
    await progress.sleep(50);
    times.push(await timed(1, work));
  }
  return median(times);
}

async function measure(title, device, variables = {}) {
  const env = { ...process.env, HOME: cwd, ...variables };
  const capture = await withDevice(progress, new Workspace({ cwd, env, notify() {} }), device, ({ driver }) =>
    spaced(() => driver.capture(progress, { fresh: true })),
  );
  const client = new Client({ name: 'bench', version: '1' });
  const args = [packageFile('dist/cli/main.js'), 'mcp', '--device', device];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env }));
  const describe = async () => {
    const { isError, content } = await client.callTool({ name: 'describe_screen' });
    if (isError || !content[0].text.includes('Settings')) throw new Error(content[0].text);
  };
  await describe();
  const warm = await spaced(describe);
  await client.close();
  console.log(`${title}: a capture takes ${capture.toFixed(1)} ms, and describe_screen ${warm.toFixed(1)} ms`);
  goal(`${title}: describe_screen, in captures`, warm / capture, 1.5);
}

await measure('web', `web:${packageFile('examples/demo-phone/index.html')}`);

// The rig is TypeScript, which Node 20 cannot load by itself.
const vite = await (await import('vite')).createServer({
  root: packageFile('.'),
  configFile: false,
  server: { middlewareMode: true, ws: false, watch: null },
  optimizeDeps: { noDiscovery: true },
});
const { NO_ADB, openAndroid, REAL_PHONE } = await vite.ssrLoadModule('/test/rigs/android/index.ts');
if (!NO_ADB) {
  const rig = await openAndroid(REAL_PHONE);
  await measure('android', rig.device, rig.env).finally(rig.close);
}
await vite.close();
