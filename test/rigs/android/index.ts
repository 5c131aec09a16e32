import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DEMO_PHONE, openPhone } from '../phone.ts';
import { startAdbServer } from './adb-server.ts';
import { simulatedFinger } from './finger.ts';
import { inputTool } from './input.ts';
import { screenTools } from './screen.ts';
import { plainService, shellService, signalGroup, syncService } from './services.ts';
import { installShims } from './shims.ts';
import { GBOARD, systemTools } from './system.ts';
import { listenAsDevice } from './wire.ts';

export { NO_ADB, startAdbServer } from './adb-server.ts';

/** Delays measured on real phones over USB. */
export const REAL_PHONE = { profile: { pngMs: 950, rawMs: 150, inputMs: 19 }, bytesPerMs: 35_000 };
const SCALE = 3;

const defaults = () => ({
  sdk: 34,
  features: 'shell_v2,cmd',
  serialNumber: randomUUID(),
  physical: { width: 1080, height: 2400 },
  rotation: 0,
  pixelFormat: 1,
  protocol: 'B',
  profile: { pngMs: 0, rawMs: 0, inputMs: 0 },
  apps: ['com.android.settings', 'com.example.shop'],
  keyboards: [GBOARD],
  enabledKeyboards: [GBOARD],
  settings: {
    default_input_method: GBOARD,
    accelerometer_rotation: '1',
    user_rotation: '0',
    wifi_on: '1',
    mobile_data: '1',
    airplane_mode_on: '0',
  },
  log: [],
  typed: '',
  bytesSent: 0,
});

/**
 * A simulated Android phone behind the real adb server. It shows `url`, or with `url: null` a pattern and no browser.
 * Other options go into `state`, which a test may also change as it runs, to inject a fault: `asleep`, `locked`, `starting`,
 * `unauthorized`, `silent`, `secure`, `refusesInput`, `portraitOnly`, `override`, `activeDisplay`, `pixelFormat`, `sdk`.
 * Give `env` to the driver or the CLI, with `--device` set to `device`.
 */
export async function openAndroid({ url = `${DEMO_PHONE}?keyboard=1`, server: shared, attach = true, ...options } = {}) {
  const state = { ...defaults(), ...options };
  const points = (rotation) => {
    const [width, height] = [state.physical.width / SCALE, state.physical.height / SCALE];
    return rotation % 2 ? { width: height, height: width } : { width, height };
  };
  const [server, glass] = await Promise.all([
    shared ?? startAdbServer(),
    url ? openPhone({ url, ...points(state.rotation), scale: SCALE }) : undefined,
  ]);
  const root = mkdtempSync(join(tmpdir(), 'mirroir-android-'));
  const tmp = join(root, 'data/local/tmp');
  mkdirSync(tmp, { recursive: true });

  const device = {
    state,
    glass,
    root,
    /** Calls the demo phone's `window.phone`, if that is what the glass shows. */
    demo: async (method, ...args) =>
      glass?.page.evaluate(([name, values]) => globalThis.phone?.[name](...values), [method, args]),
    async turn(rotation) {
      if (rotation !== state.rotation) await glass?.resize(points(rotation));
      state.rotation = rotation;
    },
  };
  state.apps = (await glass?.page.evaluate(() => globalThis.phone?.apps.map(({ id }) => id))) ?? state.apps;
  const { finger, getevent } = simulatedFinger(device);
  const calls = [];
  const tools = { ...systemTools(device), ...screenTools(device), input: inputTool(device), getevent };
  const removeShims = await installShims(join(root, 'bin'), tools, calls);

  const services = [];
  const place = { root, running: new Set(), env: { PATH: `${join(root, 'bin')}:/usr/bin:/bin`, TMPDIR: tmp, HOME: root } };
  const wire = await listenAsDevice(state, (service, stream) => {
    services.push(service);
    const [, kind, command] = /^([^:]*):(.*)$/s.exec(service);
    if (kind === 'sync') return syncService(stream, place);
    if (kind.startsWith('shell,v2')) return shellService(command, kind.endsWith('pty'), stream, place);
    return kind === 'exec' || kind === 'shell' ? plainService(command, stream, place) : undefined;
  });
  const serial = `127.0.0.1:${wire.port}`;
  if (attach) await server.ask(`host:connect:${serial}`);

  return {
    ...device,
    server,
    env: server.env,
    serial,
    device: `android:${serial}`,
    tmp,
    finger,
    /** Each Android command that ran, as its name and arguments. */
    calls,
    /** Each service that adb opened, which a real phone writes to its log. */
    services,
    unplug: wire.unplug,
    logcat: (...lines) => state.log.push(...lines.map((line) => ({ ms: Date.now(), line }))),
    async close() {
      await (shared ? server.ask(`host:disconnect:${serial}`).catch(() => {}) : server.close());
      wire.close();
      for (const child of place.running) signalGroup(child, 'SIGKILL');
      removeShims();
      await glass?.close();
      rmSync(root, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
