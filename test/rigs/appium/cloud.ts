import { text } from 'node:stream/consumers';
import sharp from 'sharp';
import { startStranger } from '../wda/tools.ts';

/** The required arguments of the `mobile:` extensions that mirroir uses, as each Appium driver declares them. */
const EXTENSIONS = {
  android: {
    pressKey: ['keycode'],
    type: ['text'],
    hideKeyboard: [],
    getCurrentPackage: [],
    listApps: [],
    activateApp: ['appId'],
    terminateApp: ['appId'],
    clearApp: ['appId'],
    removeApp: ['appId'],
    installApp: ['appPath'],
    changePermissions: ['permissions'],
    deepLink: ['url'],
    setConnectivity: [],
  },
  ios: {
    pressButton: ['name'],
    keys: ['keys'],
    isLocked: [],
    lock: [],
    unlock: [],
    hideKeyboard: [],
    shake: [],
    activeAppInfo: [],
    listApps: [],
    launchApp: ['bundleId'],
    terminateApp: ['bundleId'],
    clearApp: ['bundleId'],
    removeApp: ['bundleId'],
    installApp: ['app'],
    setPermission: ['bundleId', 'access'],
    deepLink: ['url'],
  },
};

/**
 * A device cloud under `/wd/hub`, with a blank 600x1200 phone of 300x600 points. It notes each call as `[name, body]`.
 * `answers[name]` gives a call's value; it may throw `[status, error, message]`, or hang up on the `request`.
 */
export async function startCloud({ login = undefined, answers = {} } = {}) {
  const png = await sharp({ create: { width: 600, height: 1200, channels: 3, background: '#fff' } })
    .png()
    .toBuffer();
  const sessions = new Map();
  const calls = [];
  const defaults = {
    'GET /status': () => ({ ready: true }),
    'GET /screenshot': () => png.toString('base64'),
    'GET /window/rect': () => ({ x: 0, y: 0, width: 300, height: 600 }),
  };

  async function handle(request, body) {
    if (login && request.headers.authorization !== `Basic ${btoa(login)}`) throw [401, 'unknown error', 'Unauthorized'];
    const [, id, path] = /^\/wd\/hub(?:\/session\/([^/?]+))?([^?]*)/.exec(request.url) ?? [];
    if (path === undefined) throw [404, 'unknown command', 'The requested resource could not be found'];
    if (id && !sessions.has(id)) throw [404, 'invalid session id', 'A session is either terminated or not started'];
    const [name, args] = body.script
      ? [body.script.replace('mobile: ', ''), body.args[0]]
      : [`${request.method} ${path}`.trim(), body];
    if (body.script && !EXTENSIONS[sessions.get(id)][name]?.every((key) => key in args))
      throw [400, 'invalid argument', body.script];
    calls.push([name, args]);
    const value = await (answers[name] ?? defaults[name])?.(args, request);
    if (name === 'DELETE') sessions.delete(id);
    if (name !== 'POST /session') return value ?? null;
    const capabilities = body.capabilities.alwaysMatch;
    const sessionId = crypto.randomUUID();
    sessions.set(sessionId, capabilities.platformName.toLowerCase());
    return { sessionId, capabilities };
  }

  const server = await startStranger(async (request, response) => {
    const answer = (status, value) =>
      response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify({ value }));
    await handle(request, JSON.parse((await text(request)) || '{}')).then(
      (value) => answer(200, value),
      ([status, error, message]) => answer(status, { error, message, stacktrace: '' }),
    );
  });
  const bodiesOf = (wanted) => calls.filter(([name]) => name === wanted).map(([, body]) => body);
  return { ...server, url: `${server.url}/wd/hub`, sessions, calls, answers, bodiesOf };
}
