import { createHash } from 'node:crypto';
import { type Hint, rowsOf, type StepHints, type StoredHint } from '../core/hints.ts';

/** How many different screens one step in a loop keeps. */
const VARIANTS = 8;

const hashOf = (subject: string): string => createHash('sha256').update(subject).digest('base64url').slice(0, 10);

function append<Key, Value>(map: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = map.get(key);
  if (list) list.push(value);
  else map.set(key, [value]);
}

/** The hints of one run: those that it replays, and those that it keeps. */
export class HintBook {
  readonly #stored: StoredHint[] | undefined;
  readonly #recording: boolean;
  /** Indices into the stored hints, by step. */
  readonly #places = new Map<string, number[]>();
  readonly #kept = new Map<string, StoredHint[]>();
  readonly #visited = new Set<string>();

  constructor(stored: StoredHint[] | undefined, recording: boolean) {
    this.#stored = stored;
    this.#recording = recording;
    for (const [index, { step }] of (stored ?? []).entries()) append(this.#places, step, index);
  }

  forStep(step: string, missed: (reason: string) => void): StepHints {
    const stored = this.#stored ?? [];
    const places = this.#places.get(step) ?? [];
    this.#visited.add(step);
    let cursor = places[0] ?? stored.length;
    return {
      replaying: this.#stored !== undefined,
      recording: this.#recording,
      missed,
      get(subject) {
        if (!places.length) return [];
        const hash = hashOf(subject);
        const mine = places.filter((index) => stored[index]?.for === hash);
        cursor = mine.at(-1) ?? cursor;
        return mine.map((index) => stored[index]!);
      },
      // A span can be most of the screen, too much to fetch for a step that is two away.
      upcoming: () => stored.slice(cursor + 1, cursor + 3).flatMap((hint, i) => rowsOf(i ? { ...hint, span: undefined } : hint)),
      keep: (subject, hint) => this.#keep(step, subject, hint),
    };
  }

  /** What this run kept, and the earlier hints of the branches that it did not take. */
  get hints(): StoredHint[] {
    return [...[...this.#kept.values()].flat(), ...(this.#stored ?? []).filter(({ step }) => !this.#visited.has(step))];
  }

  #keep(step: string, subject: string, hint: Hint): void {
    if (!this.#recording) return;
    const entry = { step, for: hashOf(subject), ...hint };
    const same = (this.#kept.get(step) ?? []).filter((other) => other.for === entry.for);
    const look = ({ guards, strips, span, cue }: Hint) => JSON.stringify([guards, strips, span, guards ? undefined : cue]);
    const twin = same.find((other) => look(other) === look(entry));
    // In one round of a loop the target may be new, and in the next left over from the round before.
    if (twin && entry.stood && !twin.stood) Object.assign(twin, { stood: true, cue: entry.cue });
    const kind = same.filter((other) => Boolean(other.strips) === Boolean(entry.strips));
    if (!twin && kind.length < VARIANTS) append(this.#kept, step, entry);
  }
}
