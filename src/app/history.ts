import { dirname } from 'node:path';
import { MirroirError } from '../core/errors.ts';
import { writeWhole } from '../core/files.ts';
import type { StoredHint } from '../core/hints.ts';
import { Secrets } from '../core/secrets.ts';
import { compiledPath, writeCompiled } from '../replay/file.ts';
import { loadScenario } from '../scenario/load.ts';
import { refuseProblems } from '../scenario/problems.ts';
import { literal, scenarioText, type WrittenHeader, type WrittenStep } from '../scenario/write.ts';
import { mapText } from './step-input.ts';
import type { Workspace } from './workspace.ts';

/** Older steps are forgotten, so that a server that runs for weeks stays the same size. */
export const HISTORY_STEPS = 500;

export interface Done {
  /** From 1, and never used again. */
  number: number;
  type: string;
  /** With its variables filled in, so it may hold a secret. */
  args: Record<string, unknown>;
  /** What replay needs, with paths as for the first step of a file. Undefined when none were kept. */
  hints: StoredHint[] | undefined;
  /** The platform and screen size that the hints are for. */
  geometry: string;
}

export interface Saved {
  file: string;
  /** Undefined when the steps kept nothing to compile. */
  compiledFile: string | undefined;
  text: string;
  steps: number;
  /** How many steps replay must read the screen for, until `mirroir compile` is run. */
  uncompiled: number;
  /** The variables that must be set to run it. */
  variables: string[];
}

/** The numbers of the first and the last step to take. By default, all. */
export interface Span {
  from?: number;
  to?: number;
  /** Of those, only these. */
  only?: number[];
}

/** A hint or an event of a step that ran alone, moved to that step's place in a list. */
export const movePath = (path: string, index: number): string => path.replace(/^0/, String(index));

/** The steps that passed on one device, which can be saved as a scenario without doing them again. */
export class History {
  readonly #workspace: Workspace;
  readonly #variables: Record<string, string>;
  #done: Done[] = [];
  #count = 0;
  /** The number of the last step that was saved. */
  lastSaved = 0;

  constructor(workspace: Workspace, variables: Record<string, string>) {
    this.#workspace = workspace;
    this.#variables = variables;
  }

  get size(): number {
    return this.#done.length;
  }

  /** The number of the newest step. */
  get last(): number {
    return this.#count;
  }

  add(step: Omit<Done, 'number'>): void {
    if (this.#done.push({ ...step, number: ++this.#count }) > HISTORY_STEPS) this.#done.shift();
  }

  /** The steps as a file would have them: each secret is a `${NAME}`. */
  written(span: Span = {}): { steps: WrittenStep[]; variables: Record<string, string> } {
    const { secrets, env } = this.#workspace;
    const isSecret = (text: string) => secrets.mask(text) !== text;
    const given = Object.entries(this.#variables).sort(([, a], [, b]) => b.length - a.length);
    const variables: Record<string, string> = {};
    const use = ([name, value]: [string, string]) => {
      variables[name] = value;
      return `\${${name}}`;
    };
    const spell = (text: string): string => {
      const whole = [...given, ...Object.entries(variables)].find(([, value]) => value === text);
      if (whole) return use(whole);
      const part = given.find(([, value]) => isSecret(value) && text.includes(value));
      if (part)
        return text
          .split(part[1])
          .map((rest) => rest && spell(rest))
          .join(use(part));
      if (!isSecret(text)) return literal(text);
      let name = 'PASSWORD';
      // A variable that holds something else would let the saved steps type the user's own password wherever they like.
      const isTaken = () => name in variables || name in this.#variables || (env[name] ?? text) !== text;
      for (let count = 2; isTaken(); count++) name = `PASSWORD_${count}`;
      return use([name, text]);
    };
    return { steps: this.#within(span).map((step) => mapText(step, spell)), variables };
  }

  /** Writes the scenario and, beside it, its compiled file. */
  async save(file: string, header: WrittenHeader = {}, span: Span = {}): Promise<Saved> {
    const { secrets, cwd } = this.#workspace;
    const done = this.#within(span);
    if (!done.length)
      throw new MirroirError('bad_input', 'There are no steps to save', { hint: 'Only steps that passed are kept.' });
    const { steps, variables } = this.written(span);
    const hidden = Object.keys(variables).filter((name) => secrets.mask(variables[name]!) !== variables[name]);
    const safe = JSON.parse(JSON.stringify(header), (_, value) =>
      typeof value === 'string' ? literal(secrets.mask(value)) : value,
    );
    const text = scenarioText({ ...safe, secrets: hidden }, steps, dirname(file));
    const scenario = loadScenario(file, { env: variables, secrets: new Secrets(), text });
    // A file that is run may need variables of its own.
    refuseProblems(
      scenario.problems.filter(({ atRunTime }) => !atRunTime),
      cwd,
    );

    await writeWhole(file, text);
    this.lastSaved = done.at(-1)!.number;
    const geometry = done.find((step) => step.hints && step.geometry)?.geometry;
    const hints = done.flatMap((step, index) => step.hints?.map((hint) => ({ ...hint, step: movePath(hint.step, index) })) ?? []);
    if (geometry) await writeCompiled(scenario, geometry, hints);
    return {
      file,
      compiledFile: geometry && compiledPath(file),
      text,
      steps: steps.length,
      uncompiled: done.filter((step) => !step.hints).length,
      variables: Object.keys(variables),
    };
  }

  #within({ from = 0, to = Number.POSITIVE_INFINITY, only }: Span): Done[] {
    const forgotten = this.size === HISTORY_STEPS && from > 0 && from < this.#done[0]!.number;
    if (forgotten)
      throw new MirroirError(
        'bad_input',
        `Step ${from} is forgotten: only the last ${HISTORY_STEPS} are kept, from step ${this.#done[0]!.number}`,
      );
    return this.#done.filter(({ number }) => number >= from && number <= to && (only?.includes(number) ?? true));
  }
}
