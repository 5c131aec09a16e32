import { AsyncLocalStorage } from 'node:async_hooks';
import { fork } from 'node:child_process';
import type { Browser } from 'webdriverio';
import type { DriverContext } from '../../core/driver.ts';
import { MirroirError, messageOf } from '../../core/errors.ts';
import { packageFile } from '../../core/package-files.ts';
import type { Progress } from '../../core/progress.ts';
import type { Actions } from '../shared/w3c-actions.ts';
import { type Endpoint, placeOf } from './endpoint.ts';
import type { KeeperReply, KeeperRequest } from './keeper.ts';

const CALL_MS = 60_000;
const CLOSE_MS = 20_000;
/** Past every deadline of ours, which are the ones that count. */
const LIBRARY_TIMEOUT_MS = 3_600_000;

const SESSION_GONE = /^(?:invalid session id|no such window)$/;
const SERVER_GONE = /^(?:ECONNREFUSED|ENOTFOUND|EHOSTUNREACH|ENETUNREACH)$/;

export interface Call {
  /** How long the work itself takes, on top of the usual deadline. */
  extraMs?: number;
  /** The call holds typed text, which servers and webdriverio quote in their errors. */
  secret?: boolean;
  /** Advice for when the server refuses. It makes the refusal the step's failure rather than the device's. */
  hint?: string;
}

export interface Session {
  /** What the server granted. */
  capabilities: Record<string, unknown>;
  call<T>(progress: Progress, name: string, work: (browser: Browser) => Promise<T>, call?: Call): Promise<T>;
  /** Runs one of Appium's `mobile:` extensions. */
  mobile<T>(progress: Progress, name: string, args?: object, call?: Call): Promise<T>;
  perform(progress: Progress, actions: Actions, call?: Call): Promise<void>;
  close(progress: Progress): Promise<void>;
}

function connectionTo({ url, headers }: Endpoint) {
  const protocol = url.protocol.slice(0, -1);
  return {
    protocol,
    hostname: url.hostname,
    // With no port, webdriverio would download a browser driver and start it.
    port: Number(url.port || (protocol === 'https' ? 443 : 80)),
    path: url.pathname,
    queryParams: Object.fromEntries(url.searchParams),
    headers,
    logLevel: 'silent',
    // A tap that got no answer may have landed, and a session may have started.
    connectionRetryCount: 0,
    // It would send the credentials on to whichever host the server names.
    enableDirectConnect: false,
  } as const;
}

/** The server's own words, without webdriverio's account of the request. */
const gist = (message: string) =>
  (message.replace(/^WebDriverError: | when running ".*$/gs, '').split('\n')[0] ?? '').slice(0, 500);

function translate(error: unknown, name: string, endpoint: Endpoint, { secret, hint }: Call): MirroirError {
  const { name: kind, code, message } = error as NodeJS.ErrnoException;
  const reason = secret ? (code ?? kind) : gist(message);
  if (SESSION_GONE.test(kind) || SERVER_GONE.test(code ?? '')) {
    return new MirroirError('device_lost', `The session on ${placeOf(endpoint)} has ended (${code ?? kind})`, {
      hint: "Look in the server's log. An idle session is ended after appium:newCommandTimeout, or the grid's own limit.",
    });
  }
  // Only a refusal by the server carries one of WebDriver's error names, which are in lower case.
  const isRefusal = hint !== undefined && /^[a-z]/.test(kind);
  return new MirroirError(isRefusal ? 'step_failed' : 'device_error', `${name} failed on ${placeOf(endpoint)}: ${reason}`, {
    hint: isRefusal ? hint : undefined,
  });
}

function startKeeper(request: KeeperRequest, { env }: DriverContext) {
  const child = fork(packageFile('dist/drivers/appium/keeper.js'), {
    env: { ...env, WDIO_LOG_LEVEL: undefined, WDIO_LOG_PATH: undefined },
    execArgv: [],
    detached: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const exited = new Promise<boolean>((resolve) =>
    child.on('error', () => resolve(false)).on('exit', (code) => resolve(code === 0)),
  );
  const opened = new Promise<KeeperReply>((resolve) => {
    child.once('message', resolve);
    exited.then(() => resolve({ error: 'the process that opens it ended' }));
  });
  child.send(request);
  const release = () => {
    if (child.connected) child.disconnect();
    child.unref();
  };
  return { opened, exited, release };
}

export async function openSession(
  progress: Progress,
  endpoint: Endpoint,
  startMs: number,
  context: DriverContext,
): Promise<Session> {
  const connection = connectionTo(endpoint);
  const place = placeOf(endpoint);
  const wanted = {
    ...endpoint.capabilities,
    ...('browserName' in endpoint.capabilities && { 'wdio:enforceWebDriverClassic': true }),
  };
  // The keeper outwaits us, to delete a session that starts just too late.
  const keeper = startKeeper({ ...connection, capabilities: wanted, connectionRetryTimeout: startMs + 600_000 }, context);
  const signals = new AsyncLocalStorage<AbortSignal>();
  let browser: Browser;
  try {
    const late = () =>
      new MirroirError('timeout', `${place} gave no session within ${startMs / 1000} s`, {
        hint: 'Ask for fewer "sessions", or raise "startTimeout" in targets.json.',
      });
    const [reply, { attach }] = await progress.within(startMs, late, () => Promise.all([keeper.opened, import('webdriverio')]));
    if ('error' in reply) {
      throw new MirroirError('setup', `${place} gave no session: ${gist(reply.error)}`, {
        hint: 'Check that the server runs, the path (clouds use /wd/hub), the credentials, and "capabilities" in targets.json.',
      });
    }
    const transformRequest = (request: RequestInit) => ({ ...request, signal: signals.getStore() });
    const options = { ...connection, connectionRetryTimeout: LIBRARY_TIMEOUT_MS, transformRequest };
    browser = await attach({ ...reply, ...options, capabilities: { ...reply.capabilities, webSocketUrl: undefined } });
  } catch (error) {
    keeper.release();
    throw error;
  }

  const call: Session['call'] = (progress, name, work, options = {}) =>
    progress.within(CALL_MS + (options.extraMs ?? 0), `${name} on ${place}`, ({ signal }) =>
      signals
        .run(signal, async () => work(browser))
        .catch((error: unknown) => {
          throw translate(error, name, endpoint, options);
        }),
    );

  async function close(progress: Progress): Promise<void> {
    keeper.release();
    const deleted = await progress.within(CLOSE_MS, 'Closing', () => keeper.exited).catch(() => undefined);
    if (deleted === undefined) progress.log(`session ${browser.sessionId} is still being closed`);
    if (deleted !== false) return;
    // A second try does no harm, and the keeper may have been killed.
    await call(progress, 'Closing', (browser) => browser.deleteSession(), { extraMs: CLOSE_MS - CALL_MS }).catch(
      (error: MirroirError) => {
        if (error.code !== 'device_lost') context.notify(`Session ${browser.sessionId} may still be open: ${messageOf(error)}`);
      },
    );
  }
  let closing: Promise<void> | undefined;

  return {
    capabilities: { ...browser.capabilities },
    call,
    mobile: (progress, name, args = {}, options) =>
      call(progress, `mobile: ${name}`, (browser) => browser.executeScript(`mobile: ${name}`, [args]), options),
    perform: (progress, { sources, ms }, options) =>
      call(progress, 'Input', (browser) => browser.performActions(sources), { ...options, extraMs: ms }),
    close(progress) {
      closing ??= close(progress.detached());
      return closing;
    },
  };
}
