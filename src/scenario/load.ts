import { realpathSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { isAlias, isMap, isScalar, isSeq, type Node, type YAMLSeq } from 'yaml';
import { MirroirError } from '../core/errors.ts';
import { type Secrets, soundsSecret } from '../core/secrets.ts';
import { didYouMean } from '../core/suggest.ts';
import type { Step } from '../steps/definition.ts';
import { flatten, planOf } from '../steps/inspect.ts';
import { namesOf, stepDefinitions, stepNamed } from '../steps/registry.ts';
import { type Header, HeaderSchema } from './header.ts';
import { LIMITS } from './limits.ts';
import { linkSteps } from './link.ts';
import type { Problem } from './problems.ts';
import { readLimited, Source, sha256 } from './source.ts';
import { type ValueOptions, ValueReader } from './values.ts';
import type { Variables } from './variables.ts';

export interface Scenario
  extends Required<Pick<Header, 'name' | 'tags' | 'before' | 'steps' | 'after'>>,
    Pick<Header, 'app' | 'description' | 'locale'> {
  file: string;
  /** The SHA-256 of each file that it is made of, by path. */
  sources: Map<string, string>;
  /** With any of these, it must not run. */
  problems: Problem[];
}

export interface LoadOptions {
  /** The environment, with `-e` laid over it. Without it, `${NAME}` is plain text. */
  env: Record<string, string | undefined> | undefined;
  /** Gains every secret that the scenario uses. */
  secrets: Secrets;
  /** Whether a model will answer a `remember` in prose. */
  hasModel?: boolean;
  /** The YAML, when it is not to be read from `file`. */
  text?: string;
}

/** Every step of a scenario at every depth, in order. */
export const stepsOf = ({ before, steps, after }: Pick<Scenario, 'before' | 'steps' | 'after'>): Step[] =>
  flatten([...before, ...steps, ...after]);

/** Reads a scenario and the files that it runs. Whatever is wrong with them is listed in its `problems`. */
export function loadScenario(file: string, options: LoadOptions): Scenario {
  const loader = new Loader(options);
  let header: Partial<Header> = {};
  try {
    header = loader.readFile(file, {}, [], options.text);
  } catch (error) {
    if (!(error instanceof MirroirError)) throw error;
    loader.problems.push({ file, line: 1, column: 1, message: error.message, hint: error.hint });
  }
  const {
    name = basename(file, extname(file)),
    tags = [],
    before = [],
    steps = [],
    after = [],
    app,
    description,
    locale,
  } = header;
  const scenario = {
    file,
    name,
    app,
    description,
    locale,
    tags,
    before,
    steps,
    after,
    sources: loader.sources,
    problems: loader.problems,
  };
  scenario.problems.push(...linkSteps(stepsOf(scenario), options));
  scenario.problems.sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
  return scenario;
}

interface Origin extends Pick<ValueOptions, 'source' | 'variables'> {
  /** The files that led here, and this one. */
  chain: string[];
}

const overLimit = (what: string, limit: number) =>
  new MirroirError('bad_input', `The scenario is over the limit of ${limit} ${what}`);

class Loader {
  readonly problems: Problem[] = [];
  readonly sources = new Map<string, string>();
  readonly #options: LoadOptions;
  readonly #parsed = new Map<string, Source>();
  readonly #secretNames = new Set<string>();
  #steps = 0;
  #aliases = 0;
  #nesting = 0;

  constructor(options: LoadOptions) {
    this.#options = options;
  }

  readFile(file: string, passed: Record<string, string>, chain: string[], text?: string, outer?: Variables): Partial<Header> {
    const source = this.#parse(file, text);
    if (source.problems.length) {
      this.problems.push(...source.problems);
      return {};
    }
    const { root } = source;
    if (!isMap(root)) {
      const hint = isSeq(root)
        ? 'Put a line "steps:" above the list.'
        : 'A scenario has "steps:" and a list of steps, such as "- tap: General".';
      this.problems.push({ ...source.locate(root), message: 'This is not a scenario', hint });
      return {};
    }

    // Defaults may use the variables from outside, and everything else may use the defaults.
    const defaults = new Map<string, string>();
    const { env, secrets } = this.#options;
    const variables: Variables | undefined = env && {
      value: (name) =>
        Object.hasOwn(passed, name)
          ? passed[name]
          : ((outer ? outer.value(name) : Object.hasOwn(env, name) ? env[name] : undefined) ?? defaults.get(name)),
      use: (name, value) => (soundsSecret(name) || this.#secretNames.has(name)) && secrets.add(value),
    };
    const origin = { source, variables, chain: [...chain, file] };
    const early = (key: 'secrets' | 'env') => {
      const node = root.get(key, true) as Node | undefined;
      return node
        ? new ValueReader({ ...this.#valueOptions(origin), problems: [] }, key).read(node, HeaderSchema.properties[key], node)
        : {};
    };
    for (const name of Object.values(early('secrets'))) this.#secretNames.add(String(name));
    for (const [name, value] of Object.entries(early('env'))) defaults.set(name, String(value));
    for (const name of this.#secretNames) secrets.add(variables?.value(name) ?? '');
    return new ValueReader(this.#valueOptions(origin), 'A scenario').read(root, HeaderSchema, root);
  }

  #parse(file: string, text: string | undefined): Source {
    let source = this.#parsed.get(file);
    if (!source) {
      const bytes = text === undefined ? readLimited(file, LIMITS.fileBytes) : Buffer.from(text);
      if (bytes.length > LIMITS.fileBytes) throw overLimit('bytes', LIMITS.fileBytes);
      this.sources.set(file, sha256(bytes));
      source = new Source(file, bytes);
      this.#parsed.set(file, source);
    }
    return source;
  }

  #valueOptions(origin: Origin): ValueOptions {
    return {
      ...origin,
      problems: this.problems,
      readSteps: (node) =>
        this.#nested(() => (node as YAMLSeq).items.flatMap((item) => this.#readStep(item as Node, origin) ?? [])),
      onAlias: () => {
        if (++this.#aliases > LIMITS.aliases) throw overLimit('YAML aliases', LIMITS.aliases);
      },
      onImage: (file) => this.sources.has(file) || this.sources.set(file, sha256(readLimited(file, LIMITS.imageBytes))),
    };
  }

  #nested<T>(read: () => T): T {
    if (++this.#nesting > LIMITS.nesting) throw overLimit('levels of nesting', LIMITS.nesting);
    const result = read();
    this.#nesting--;
    return result;
  }

  #readStep(written: Node, origin: Origin): Step | undefined {
    if (++this.#steps > LIMITS.steps) throw overLimit('steps', LIMITS.steps);
    const { source } = origin;
    const options = this.#valueOptions(origin);
    if (isAlias(written)) options.onAlias();
    const node = source.follow(written);
    const refuse = (at: unknown, message: string, hint?: string) =>
      void this.problems.push({ ...source.locate(at as Node), message, hint });

    const [pair, extra] = isMap(node) ? node.items : [];
    const key = (pair?.key ?? node) as Node | undefined;
    if (!isScalar(key) || !key.value)
      return refuse(written, 'This is not a step', 'A step is written "- tap: General" or "- home".');
    const type = String(key.value);
    const definition = stepNamed(type);
    if (!definition) {
      // What follows the name may be a password.
      const [word = ''] = /^[^\s:]*/.exec(type) ?? [];
      const hint = stepNamed(word)
        ? `Write "${word}: " with a colon and a plain space before the value.`
        : didYouMean(word, stepDefinitions.flatMap(namesOf));
      return refuse(
        key,
        stepNamed(word) ? `${word} runs into its value` : `There is no step "${word}"`,
        hint ?? 'docs/steps.md lists the steps.',
      );
    }
    if (extra) {
      return refuse(
        extra.key,
        `${type} has a second key, "${extra.key}"`,
        `Start the next step with "- ", or write the options inside: ${type}: { text: …, index: 1 }.`,
      );
    }

    const reader = new ValueReader(options, type);
    let value = (pair?.value ?? undefined) as Node | undefined;
    const takesNothing = Object.keys(definition.args.properties).length === 0;
    if (takesNothing && isScalar(value)) {
      if (!/^(true|)$/i.test(String(value.value)))
        return refuse(value, `${type} takes no value`, `Write "- ${type}" or "- ${type}: true".`);
      value = undefined;
    }
    if (!value && !takesNothing && (pair || definition.examples.every((example) => example !== type))) {
      return refuse(key, `${type} has no value`, `For example: ${definition.examples[0]}`);
    }
    const args = reader.read(value, definition.args, key);
    const step = { definition, type, args, location: source.locate(key), templates: reader.templates };
    // A step with a problem never runs, but the others are still checked against it.
    if (!reader.sound) return step;
    try {
      definition.check?.(args);
    } catch (error) {
      if (!(error instanceof MirroirError)) throw error;
      refuse(key, /^[a-z]/.test(error.message) ? `${type} ${error.message}` : error.message, error.hint);
    }
    this.#include(step, origin);
    return step;
  }

  #include(step: Step, { chain, variables }: Origin): void {
    const { includes } = planOf(step);
    if (!includes) return;
    const { file, env } = includes;
    const same = (other: string) =>
      other === file || (this.#options.text === undefined && realpathSync(other) === realpathSync(file));
    if (chain.some(same)) {
      const circle = [...chain, file].map((each) => basename(each)).join(' runs ');
      this.problems.push({ ...step.location, message: `These files run each other for ever: ${circle}` });
      return;
    }
    const { before = [], steps = [], after } = this.readFile(file, env, chain, undefined, variables);
    Object.assign(step.args, { steps: [...before, ...steps], after });
  }
}
