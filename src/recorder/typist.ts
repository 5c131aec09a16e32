import type { Secrets } from '../core/secrets.ts';
import type { Scope } from '../device/session.ts';
import { literal, type WrittenStep } from '../scenario/write.ts';
import type { Scene } from './film.ts';
import { type Field, readField, wasSecret } from './typing.ts';

/** A device draws a key's effect within this time. */
const DRAWN_MS = 30;
/** Masking less would garble every label that holds those letters. */
const SHORTEST_MASKED = 4;

interface Run {
  before: Scene;
  endedAt: number;
  /** Set for real keys. Touches on a soft keyboard are only counted. */
  text?: string;
  count: number;
  erased: boolean;
}

/** Holds a run of typing until the next scene shows where it went, and writes it so that no password is kept. */
export class Typist {
  field: Field | undefined;
  /** The variables that the steps so far need. */
  readonly variables: string[] = [];
  readonly #scope: Scope | undefined;
  readonly #secrets: Secrets;
  readonly #names = new Map<string | undefined, string>();
  #run: Run | undefined;

  constructor(scope: Scope | undefined, secrets: Secrets) {
    this.#scope = scope;
    this.#secrets = secrets;
  }

  hear(text: string, before: Scene, endedAt: number): void {
    this.#run = { before, endedAt, text, count: 0, erased: false };
  }

  /** Real keys are waiting to be written. */
  get heard(): boolean {
    return this.#run?.text !== undefined;
  }

  touch(key: 'text' | 'erase', before: Scene, endedAt: number): void {
    const run = this.#run ?? { before, count: 0, erased: false };
    this.#run = { ...run, endedAt, count: run.count + Number(key === 'text'), erased: run.erased || key === 'erase' };
  }

  async finish(after: Scene): Promise<WrittenStep[]> {
    const run = this.#run;
    this.#run = undefined;
    if (!run) return [];
    const typing = { before: run.before, after, field: this.field };
    if (run.text !== undefined) {
      // When in doubt, it is a password.
      const secret = await wasSecret(this.#scope, run.text, typing).catch(() => true);
      return [secret ? this.#password(run.text) : { type: 'type', args: { text: literal(run.text) } }];
    }
    const reading = await readField(this.#scope, typing, run).catch(() => ({ text: undefined, secret: false, replaced: false }));
    if (!reading) return [];
    const { text, secret, replaced } = reading;
    const steps: WrittenStep[] = replaced ? [{ type: 'clear_text' }] : [];
    if (text === '') return steps;
    if (secret) return [...steps, this.#password(text)];
    if (text === undefined) return [{ ...this.#variable('TEXT'), comment: 'FIXME: what the field shows was not read' }];
    const comment = after.at < run.endedAt + DRAWN_MS ? 'FIXME: the last keys may be missing' : undefined;
    return [...steps, { type: 'type', args: { text: literal(text) }, comment }];
  }

  /** The same password again is the same variable. Those that were never seen are taken to be one. */
  #password(text: string | undefined): WrittenStep {
    if (text && text.length >= SHORTEST_MASKED) this.#secrets.add(text);
    const step = this.#variable('PASSWORD', this.#names.get(text));
    if (!this.#names.has(text)) this.#names.set(text, this.variables.at(-1)!);
    return step;
  }

  #variable(stem: string, known?: string): WrittenStep {
    const taken = this.variables.filter((name) => name.startsWith(stem)).length;
    const name = known ?? (taken ? `${stem}_${taken + 1}` : stem);
    if (!known) this.variables.push(name);
    return { type: 'type', args: { text: `\${${name}}` } };
  }
}
