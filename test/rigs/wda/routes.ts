import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { readActions, WdaError } from './actions.ts';

const SESSION_SETTINGS = { waitForIdleTimeout: 10, animationCoolOffTimeout: 2, screenshotQuality: 3, maxTypingFrequency: 60 };
export const firstSettings = () => ({
  ...SESSION_SETTINGS,
  mjpegServerFramerate: 10,
  mjpegServerScreenshotQuality: 25,
  mjpegScalingFactor: 100,
  mjpegFixOrientation: false,
});

/** The demo phone's apps that stand for Apple's own. */
const APPLE_IDS = {
  'dev.mirroir.settings': 'com.apple.Preferences',
  'dev.mirroir.messages': 'com.apple.MobileSMS',
  'dev.mirroir.mail': 'com.apple.mobilemail',
  'dev.mirroir.safari': 'com.apple.mobilesafari',
};
const ORIENTATIONS = [
  'PORTRAIT',
  'LANDSCAPE',
  'UIA_DEVICE_ORIENTATION_LANDSCAPERIGHT',
  'UIA_DEVICE_ORIENTATION_PORTRAIT_UPSIDEDOWN',
];
const KEYS = { Return: 'Enter', Delete: 'Backspace', ForwardDelete: 'Delete', LeftArrow: 'ArrowLeft', RightArrow: 'ArrowRight' };
const FLAGS = { Shift: 2, Control: 4, Alt: 8, Meta: 16 };
const FIELD = 'input:focus, textarea:focus';

const invalid = (message) => new WdaError(400, 'invalid argument', message);

/** Handlers by route. `S` is `/session/ID`, and `(S)` means with or without it. */
export function wdaRoutes(phone, settings, state) {
  const { page } = phone;
  const system = (name, ...args) => page.evaluate(([name, args]) => window.phone?.[name](...args), [name, args]);
  const apps = async () =>
    (await page.evaluate(() => window.phone?.apps ?? [])).map((app) => ({ ...app, bundleId: APPLE_IDS[app.id] ?? app.id }));
  const appFor = async (bundleId) => (await apps()).find((app) => app.bundleId === bundleId);
  const hasFocus = () => page.evaluate((field) => Boolean(document.querySelector(field)), FIELD);
  const size = () => ({ ...phone.size });

  async function typeText(text) {
    if (!(await hasFocus())) throw new WdaError(400, 'invalid element state', `Failed to type '${text}': no keyboard focus`);
    for (const character of text) {
      const key = { '\n': 'Enter', '\b': 'Backspace', '\t': 'Tab' }[character];
      await (key ? page.keyboard.press(key) : page.keyboard.type(character));
    }
  }

  /** SpringBoard's gestures, which the demo phone does not have. */
  async function systemGesture([{ actions }]) {
    const moves = actions.filter(({ type }) => type === 'pointerMove');
    const [from, to] = [moves[0], moves.at(-1)];
    if (moves.length < 2 || !(await apps()).length) return undefined;
    if (from.x < 10 && to.x > 100) return 'back';
    if (from.y > phone.size.height - 10 && from.y - to.y > 100) return moves.at(-2).y === to.y ? 'appSwitcher' : 'home';
    return to.y - from.y > 100 && !(await system('currentApp')) ? 'spotlight' : undefined;
  }

  const routes = {
    'GET /status': () => ({
      ready: true,
      state: 'success',
      message: 'WebDriverAgent is ready to accept commands',
      os: { name: 'iOS', version: '18.2' },
      ios: { ip: null, ...(state.isSimulator && { simulatorVersion: '18.2' }) },
      build: { version: '16.7.0' },
      device: 'iphone',
    }),
    'POST /session'({ capabilities }) {
      state.session = undefined;
      if (!(capabilities instanceof Object)) throw new WdaError(500, 'session not created', "'capabilities' is mandatory");
      Object.assign(settings, SESSION_SETTINGS);
      Object.assign(state, { session: randomUUID().toUpperCase(), capabilities: capabilities.alwaysMatch });
      return { sessionId: state.session, capabilities: { device: 'iphone', sdkVersion: '18.2' } };
    },
    'DELETE S'() {
      state.session = undefined;
    },
    'GET S/appium/settings': () => settings,
    'POST S/appium/settings': (body) => Object.assign(settings, body.settings),
    'GET (S)/wda/device/info': () => ({ name: state.name, uuid: state.uuid, isSimulator: state.isSimulator, model: 'iPhone' }),
    'GET (S)/screenshot': async () =>
      (await Promise.all([phone.screenshot(), sleep(state.screenshotMs ?? 0)]))[0].toString('base64'),
    'GET (S)/window/size': () => state.window ?? size(),
    'GET (S)/wda/screen': () => ({ screenSize: size(), statusBarSize: { width: size().width, height: 47 }, scale: state.scale }),
    'GET (S)/source': async () =>
      `<?xml version="1.0" encoding="UTF-8"?><XCUIElementTypeApplication name="${await page.title()}"/>`,
    async 'POST S/actions'({ actions }) {
      const play = readActions(actions, phone, typeText);
      const gesture = await systemGesture(actions);
      await (gesture ? system(gesture) : play());
    },
    'POST S/wda/keys'({ value }) {
      if (!Array.isArray(value)) throw new WdaError(500, 'unknown error', 'unrecognized selector componentsJoinedByString:');
      return typeText(value.join(''));
    },
    async 'POST S/wda/element/0/keyboardInput'({ keys }) {
      if (!Array.isArray(keys)) throw invalid("The 'keys' argument must be an array");
      for (const item of keys) {
        const name = (item.key ?? item).replace('XCUIKeyboardKey', '');
        const held = Object.keys(FLAGS).filter((flag) => item.modifierFlags & FLAGS[flag]);
        await page.keyboard.press([...held, KEYS[name] ?? name].join('+'));
      }
    },
    'POST S/wda/keyboard/dismiss': () => system('hideKeyboard'),
    async 'GET S/element/active'() {
      if (!(await hasFocus())) throw new WdaError(404, 'no such element', 'No element has the keyboard focus');
      return { ELEMENT: 'FIELD', 'element-6066-11e4-a52e-4f735466cecf': 'FIELD' };
    },
    'POST S/element/FIELD/clear': () => page.fill(FIELD, ''),
    'POST /wda/homescreen': () => system('home'),
    async 'POST S/wda/pressButton'({ name }) {
      if (!/^(home|volumeUp|volumeDown)$/i.test(name))
        throw new WdaError(500, 'unknown error', `The button '${name}' is unknown`);
      if (name === 'home') await system('home');
    },
    'GET (S)/wda/locked': () => state.locked,
    'POST (S)/wda/lock'() {
      state.locked = true;
    },
    'POST (S)/wda/unlock'() {
      if (state.passcode) throw new WdaError(500, 'unknown error', 'Timed out while waiting until the screen gets unlocked');
      state.locked = false;
    },
    async 'POST S/wda/apps/launch'({ bundleId }) {
      const app = await appFor(bundleId);
      if (!app) throw new WdaError(500, 'unknown error', `Application "${bundleId}" is unknown to FrontBoard`);
      await system('launch', app.id);
    },
    async 'POST S/wda/apps/terminate'({ bundleId }) {
      const app = await appFor(bundleId);
      if (app) await system('quit', app.id);
      return Boolean(app);
    },
    async 'GET (S)/wda/activeAppInfo'() {
      const app = await system('currentApp');
      return { pid: 61, bundleId: app ? (APPLE_IDS[app.id] ?? app.id) : 'com.apple.springboard', name: app?.name ?? ' ' };
    },
    'POST S/url'({ url }) {
      if (!url) throw invalid('URL is required');
      return system('openUrl', url);
    },
    'GET (S)/orientation': () => state.orientation,
    async 'POST (S)/orientation'({ orientation }) {
      if (!ORIENTATIONS.includes(orientation)) throw new WdaError(500, 'unknown error', 'Unable To Rotate Device');
      state.orientation = orientation;
      const [short, long] = Object.values(size()).sort((a, b) => a - b);
      await phone.resize(orientation.includes('LANDSCAPE') ? { width: long, height: short } : { width: short, height: long });
    },
  };
  return { routes, apps };
}
