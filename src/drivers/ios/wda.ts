import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { MirroirError, messageOf } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';

const CALL_MS = 30_000;
const PROBE_MS = 5000;

export const localUrl = (port: number): URL => new URL(`http://127.0.0.1:${port}`);

export interface Call {
  /** Makes the call a POST. */
  body?: object;
  method?: 'DELETE';
  /** How long the work itself takes, on top of the usual deadline. */
  extraMs?: number;
  /** The body holds typed text, which WebDriverAgent quotes in its errors. */
  secret?: boolean;
  /** Advice for when the call is refused. It makes the refusal the step's failure rather than the device's. */
  hint?: string;
}

interface Reply {
  value: unknown;
  error?: { name: string; message: string };
}

/** Connections are kept alive, as Node does by default: iproxy 2.0 loses some of those that follow each other quickly. */
async function exchange(url: URL, { body, method }: Call, signal: AbortSignal): Promise<Reply> {
  const { request } = await (url.protocol === 'https:' ? import('node:https') : import('node:http'));
  const headers = body && { 'Content-Type': 'application/json' };
  const sent = request(url, { method: method ?? (body ? 'POST' : 'GET'), headers, signal });
  sent.on('error', () => {}).end(body && JSON.stringify(body));
  const [response]: IncomingMessage[] = await once(sent, 'response').catch((error: NodeJS.ErrnoException) => {
    if (sent.method === 'GET' && sent.reusedSocket && error.code === 'ECONNRESET') return [];
    throw error;
  });
  // The connection had gone stale. Only a question is asked again.
  if (!response) return exchange(url, {}, signal);
  const answer = await text(response);
  let value: { error?: unknown; message?: unknown } | null | undefined;
  try {
    value = JSON.parse(answer).value;
  } catch {
    value = undefined;
  }
  if (typeof value?.error === 'string') return { value, error: { name: value.error, message: String(value.message ?? '') } };
  if (value === undefined || response.statusCode !== 200) throw new Error(`unexpected answer with HTTP ${response.statusCode}`);
  return { value };
}

/** WebDriverAgent's HTTP API. Only `inSession` disturbs the device: a new session ends the one before it. */
export class Wda {
  readonly url: URL;
  readonly #setup: { capabilities: object; settings: object };
  #session: Promise<string> | undefined;

  constructor(url: URL, setup = { capabilities: {}, settings: {} }) {
    this.url = url;
    this.#setup = setup;
  }

  /** Why WebDriverAgent does not answer, or undefined when it does. */
  async trouble(progress: Progress, withinMs = PROBE_MS): Promise<string | undefined> {
    try {
      const { value } = await progress.within(withinMs, 'the request', ({ signal }) => exchange(this.#at('/status'), {}, signal));
      return value instanceof Object && 'os' in value ? undefined : 'another kind of server answers there';
    } catch (error) {
      progress.signal.throwIfAborted();
      return reasonOf(error);
    }
  }

  async call<T>(progress: Progress, path: string, call: Call = {}): Promise<T> {
    return accepted<T>(await this.#send(progress, path, call), path, call);
  }

  /** A call refused for a lost session was not carried out, so sending it to a new session repeats nothing. */
  async inSession<T>(progress: Progress, path: string, call: Call = {}): Promise<T> {
    const session = this.#open(progress);
    let reply = await this.#send(progress, `/session/${await session}${path}`, call);
    if (reply.error?.name === 'invalid session id') {
      progress.log('WebDriverAgent lost its session; starting another');
      if (this.#session === session) this.#session = undefined;
      reply = await this.#send(progress, `/session/${await this.#open(progress)}${path}`, call);
    }
    return accepted<T>(reply, path, call);
  }

  /** Applies last settings and ends the session, unless it is gone or someone else's has taken its place. */
  async endSession(progress: Progress, settings: object): Promise<void> {
    const id = await this.#session;
    this.#session = undefined;
    if (!id) return;
    await this.#send(progress, `/session/${id}/appium/settings`, { body: { settings } });
    await this.#send(progress, `/session/${id}`, { method: 'DELETE' });
  }

  #open(progress: Progress): Promise<string> {
    this.#session ??= this.#create(progress).catch((error: unknown) => {
      this.#session = undefined;
      throw error;
    });
    return this.#session;
  }

  /** With no bundle id, so that neither ending the session nor a crash of the app takes the other along. */
  async #create(progress: Progress): Promise<string> {
    const { capabilities, settings } = this.#setup;
    const { sessionId } = await this.call<{ sessionId: string }>(progress, '/session', {
      body: { capabilities: { alwaysMatch: capabilities } },
    });
    const id = encodeURIComponent(sessionId);
    await this.call(progress, `/session/${id}/appium/settings`, { body: { settings } });
    return id;
  }

  #at(path: string): URL {
    return new URL(this.url.href.replace(/\/$/, '') + path);
  }

  async #send(progress: Progress, path: string, call: Call): Promise<Reply> {
    const name = `WebDriverAgent's ${path.replace(/^\/session\/[^/]+(?=\/)/, '')}`;
    try {
      return await progress.within(CALL_MS + (call.extraMs ?? 0), name, ({ signal }) => exchange(this.#at(path), call, signal));
    } catch (cause) {
      progress.signal.throwIfAborted();
      const trouble = await this.trouble(progress);
      if (trouble === undefined) {
        throw new MirroirError('device_error', `${name} got no answer (${reasonOf(cause)})`, {
          hint: call.body && 'It was not sent again, because it may have taken effect.',
        });
      }
      throw new MirroirError('device_lost', `WebDriverAgent at ${this.url.origin} no longer answers (${trouble})`, {
        hint: 'Check the cable or the Wi-Fi, unlock the phone, and start WebDriverAgent again.',
      });
    }
  }
}

const reasonOf = (error: unknown): string =>
  error instanceof MirroirError ? error.message : ((error as NodeJS.ErrnoException).code ?? messageOf(error));

function accepted<T>({ value, error }: Reply, path: string, { secret, hint }: Call): T {
  if (!error) return value as T;
  const detail = secret ? '' : ` (${error.message.split('\n')[0]?.slice(0, 300)})`;
  const message = `WebDriverAgent refused ${path}: ${error.name}${detail}`;
  if (error.name === 'unexpected alert open') {
    throw new MirroirError('step_failed', message, { hint: 'Tap a button of the alert, or set "alerts" in targets.json.' });
  }
  if (['unknown command', 'unknown method', 'unsupported operation'].includes(error.name)) {
    throw new MirroirError('device_error', message, { hint: 'This needs a newer WebDriverAgent or a newer iOS.' });
  }
  throw new MirroirError(hint && error.name !== 'invalid session id' ? 'step_failed' : 'device_error', message, { hint });
}
