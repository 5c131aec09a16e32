import { MirroirError, messageOf } from '../core/errors.ts';
import { editPicture, type Picture } from '../core/picture.ts';
import { findProgram } from '../core/programs.ts';
import type { Progress } from '../core/progress.ts';
import { MASK, type Secrets } from '../core/secrets.ts';
import { findProfile, type Profile, type ProfileContext } from './profiles.ts';
import { type Call, type Env, Refusal, type Transport } from './wire.ts';

interface Route {
  load(): Promise<Transport>;
  seconds: number;
  keyName?: string;
}

const ROUTES: Record<NonNullable<Profile['provider']> | 'command', Route> = {
  anthropic: { load: async () => (await import('./hosted.ts')).anthropic, seconds: 30, keyName: 'ANTHROPIC_API_KEY' },
  openai: { load: async () => (await import('./hosted.ts')).openai, seconds: 30, keyName: 'OPENAI_API_KEY' },
  ollama: { load: async () => (await import('./ollama.ts')).ollama, seconds: 120 },
  command: { load: async () => (await import('./command.ts')).command, seconds: 60 },
};

/** What every provider takes without shrinking it again. */
const PICTURE_LIMITS = { side: 1568, pixels: 1_100_000 };
const MAX_TOKENS = 1024;
const RETRY_SECONDS = { usual: 1, longest: 10 };
const COMPLAINT_LENGTH = 300;

/** A `Workspace` is one. */
export interface ModelContext extends ProfileContext {
  env: Env;
  secrets: Secrets;
}

export interface Message {
  role: 'user' | 'assistant';
  text: string;
  /** They must have been through `withoutSecrets`. They are shrunk on the way, so ask for places as fractions. */
  pictures?: Picture[];
}

export interface ModelRequest {
  system: string;
  messages: Message[];
  /** What a `mode: command` program gets as its JSON, in place of `messages`. */
  data?: Record<string, unknown>;
  /** The profile's own limits win over these. */
  maxTokens?: number;
  timeoutMs?: number;
}

async function toJpeg(picture: Picture): Promise<Buffer> {
  const { width, height } = picture;
  const scale = Math.min(1, PICTURE_LIMITS.side / Math.max(width, height), Math.sqrt(PICTURE_LIMITS.pixels / (width * height)));
  return (await editPicture(picture))
    .resize(Math.max(1, Math.floor(width * scale)))
    .jpeg({ quality: 80 })
    .toBuffer();
}

/** A language model, reached through an API or a program. */
export class Model {
  readonly profile: Profile;
  readonly #context: ModelContext;
  readonly #route: Route;
  /** The variable that holds its key. A profile with a server of its own gets only a key that it names. */
  readonly keyName: string | undefined;

  constructor(profile: Profile, context: ModelContext) {
    this.profile = profile;
    this.#context = context;
    this.#route = ROUTES[profile.mode === 'command' ? 'command' : (profile.provider ?? 'openai')];
    this.keyName = profile.api_key_env ?? (profile.base_url ? undefined : this.#route.keyName);
  }

  /** Why it cannot be asked, found without calling it. */
  get obstacle(): MirroirError | undefined {
    const { name, mode, command = '' } = this.profile;
    const { env } = this.#context;
    if (mode === 'command' && !findProgram([command], env))
      return new MirroirError('setup', `${name} needs the program ${command}`, { hint: 'Install it, and put it on the PATH.' });
    if (this.keyName && !this.#key)
      return new MirroirError('setup', `${name} needs a key in ${this.keyName}`, { hint: `Set ${this.keyName}.` });
    return undefined;
  }

  get #key(): string | undefined {
    return (this.keyName && this.#context.env[this.keyName]?.trim()) || undefined;
  }

  /** The text of the answer. Whatever goes wrong is a `setup` error that names the model and holds no key. */
  async ask(progress: Progress, { system, messages, data, maxTokens, timeoutMs }: ModelRequest): Promise<string> {
    const { profile, obstacle } = this;
    if (obstacle) throw obstacle;
    const { env, secrets } = this.#context;
    const key = this.#key;
    // The key stays out of `secrets`: a local server takes any word for one, which every report would then lose.
    const clean = (text: string) => secrets.mask(key ? text.replaceAll(key, MASK) : text);
    const turns = messages.map(async ({ role, text, pictures = [] }) => ({
      role,
      text: clean(text),
      pictures: profile.pictures === false ? [] : await Promise.all(pictures.map(toJpeg)),
    }));
    const [send, ...encoded] = await Promise.all([this.#route.load(), ...turns]);
    const limit = profile.max_tokens ?? maxTokens ?? MAX_TOKENS;
    const call = { profile, env, key, system, messages: encoded, data: data && secrets.maskAll(data), maxTokens: limit };
    const ms = profile.timeout ? profile.timeout * 1000 : (timeoutMs ?? this.#route.seconds * 1000);
    const late = () =>
      new MirroirError('setup', `no answer within ${ms / 1000} s`, { hint: 'A profile can allow longer with "timeout".' });
    try {
      const text = (await progress.within(ms, late, (scope) => sendWithMends(scope, send, call))).trim();
      if (!text) throw new Error('its answer is empty');
      return clean(text);
    } catch (cause) {
      progress.signal.throwIfAborted();
      const reason = clean(reasonOf(cause)).replace(/\s+/g, ' ').slice(0, COMPLAINT_LENGTH);
      const refusedKey = cause instanceof Refusal && [401, 403].includes(cause.status);
      const hint = refusedKey ? `Check the key in ${this.keyName ?? 'the variable that api_key_env names'}.` : undefined;
      throw new MirroirError('setup', `${profile.name}: ${reason}`, { hint: cause instanceof MirroirError ? cause.hint : hint });
    }
  }
}

function reasonOf(error: unknown): string {
  if (error instanceof Refusal) return `HTTP ${error.status}: ${error.message}`;
  // `fetch` says only that it failed.
  const reason = error instanceof TypeError && error.cause ? `cannot connect: ${messageOf(error.cause)}` : messageOf(error);
  return reason.replace(/\/\/[^\s/]*@/g, '//');
}

/** Tries once more when the server is busy, or has a model that takes no pictures. */
async function sendWithMends(progress: Progress, send: Transport, call: Call): Promise<string> {
  try {
    return await send(progress, call);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { status, message, retryAfter = '' } = error;
    if (/image|vision|multimodal/i.test(message) && call.messages.some(({ pictures }) => pictures.length))
      return send(progress, { ...call, messages: call.messages.map((turn) => ({ ...turn, pictures: [] })) });
    const seconds = /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) : RETRY_SECONDS.usual;
    if ((status !== 429 && status < 500) || !(seconds <= RETRY_SECONDS.longest) || /quota/i.test(message)) throw error;
    await progress.sleep(seconds * 1000);
    return send(progress, call);
  }
}

/** The model of that name. An unknown name or a broken profile is `bad_input`. */
export const openModel = (name: string, context: ModelContext): Model => new Model(findProfile(name, context), context);
