import type { Progress } from '../core/progress.ts';
import type { Profile } from './profiles.ts';

export type Env = Record<string, string | undefined>;

/** A request as it goes out: secrets masked, and pictures as JPEG. */
export interface Call {
  profile: Profile;
  env: Env;
  key: string | undefined;
  system: string;
  messages: { role: 'user' | 'assistant'; text: string; pictures: Buffer[] }[];
  data: Record<string, unknown> | undefined;
  maxTokens: number;
}

/** One way to reach a model. It sends one request, and gives the text of the answer. */
export type Transport = (progress: Progress, call: Call) => Promise<string>;

/** A server's answer with a status other than success. */
export class Refusal extends Error {
  readonly status: number;
  readonly retryAfter: string | undefined;

  constructor(status: number, message: string, retryAfter?: string | null) {
    super(message);
    this.status = status;
    this.retryAfter = retryAfter ?? undefined;
  }
}

/** A redirect would carry the key and the screen to a server that the user did not name. */
export const fetchDirect: typeof fetch = (url, init) => fetch(url, { ...init, redirect: 'error' });
