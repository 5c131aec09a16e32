import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { openPhone } from '../phone.ts';
import { WdaError } from './actions.ts';
import { firstSettings, wdaRoutes } from './routes.ts';
import { videoServer } from './video.ts';

/** Listens on two private loopback ports, 1000 apart as WebDriverAgent's are. */
async function listenAsPair(http, video) {
  for (;;) {
    await once(http.listen(0, '127.0.0.1'), 'listening');
    const { port } = http.address();
    const isFree = port < 64_000 && (await once(video.listen(port + 1000, '127.0.0.1'), 'listening').catch(() => false));
    if (isFree) return port;
    await once(http.close(), 'close');
  }
}

/** Chromium undoes a resize that comes during a screenshot. */
function takingTurns(phone) {
  let last = Promise.resolve();
  const inTurn =
    (name) =>
    (...args) => {
      const result = last.then(() => phone[name](...args));
      last = result.catch(() => {});
      return result;
    };
  return { ...phone, screenshot: inTurn('screenshot'), resize: inTurn('resize') };
}

/**
 * A stand-in for WebDriverAgent that shows `phone`, or opens one on `url`.
 * `state` may be changed by a test; `state.cut` names a route that is carried out once and then left unanswered.
 */
export async function startWda({ phone: shared = undefined, url = undefined, scale = 2, lagMs = 80, ...given } = {}) {
  const phone = takingTurns(shared ?? (await openPhone({ url, scale })));
  const settings = firstSettings();
  const state = {
    name: 'Test iPhone',
    uuid: randomUUID().toUpperCase(),
    isSimulator: false,
    orientation: 'PORTRAIT',
    locked: false,
    video: 'on',
    scale,
    ...given,
  };
  const { routes, apps } = wdaRoutes(phone, settings, state);
  /** Every call that was carried out, as `{ route, body }`. */
  const calls = [];

  async function handle({ method, url }, body) {
    const [, session, path] = /^(?:\/session\/([^/]+))?([^?]*)/.exec(url);
    const handler = routes[`${method} ${session ? 'S' : ''}${path}`] ?? routes[`${method} (S)${path}`];
    if (!handler) throw new WdaError(404, 'unknown command', `Unhandled endpoint: ${url}`);
    if (session && session !== state.session) throw new WdaError(404, 'invalid session id', 'Session does not exist');
    calls.push({ route: `${method} ${path}`, body });
    return { route: `${method} ${path}`, value: (await handler(body)) ?? null };
  }

  // One request at a time, as on WebDriverAgent's main queue.
  let queue = Promise.resolve();
  const http = createServer(async (request, response) => {
    const body = JSON.parse((await text(request).catch(() => '')) || '{}');
    const answer = (status, value) =>
      response
        .writeHead(status, { 'Content-Type': 'application/json' })
        .end(JSON.stringify({ value, sessionId: state.session ?? null }));
    queue = queue.then(() =>
      handle(request, body).then(
        ({ route, value }) => {
          if (route !== state.cut) return void answer(200, value);
          state.cut = undefined;
          request.socket.destroy();
        },
        ({ status = 500, error = 'unknown error', message }) => void answer(status, { error, message, traceback: '' }),
      ),
    );
  });
  const video = videoServer(phone, settings, state, lagMs);
  const port = await listenAsPair(http, video.server);

  function stop() {
    video.hangUp();
    video.server.close();
    http.close().closeAllConnections();
  }
  return {
    url: `http://127.0.0.1:${port}`,
    port,
    phone,
    settings,
    state,
    calls,
    apps,
    video,
    bodiesOf: (route) => calls.filter((call) => call.route === route).map(({ body }) => body),
    /** As when the runner is started again: no session, first settings, and no video connection. */
    restart() {
      state.session = undefined;
      Object.assign(settings, firstSettings());
      video.hangUp();
    },
    stop,
    async close() {
      stop();
      // A screenshot may be under way.
      await phone.screenshot().catch(() => {});
      if (!shared) await phone.close();
    },
  };
}
