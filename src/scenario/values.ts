import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { TSchema } from '@sinclair/typebox';
import { isAlias, isMap, isScalar, isSeq, type Node, type Scalar } from 'yaml';
import { MirroirError, messageOf } from '../core/errors.ts';
import { patternOf, probePattern } from '../core/regex.ts';
import { violationsOf } from '../core/validate.ts';
import type { Template } from '../steps/definition.ts';
import { marksOf, needOneOf } from '../steps/fields.ts';
import { LIMITS } from './limits.ts';
import type { Problem } from './problems.ts';
import { QUOTE_IT, type Source } from './source.ts';
import { fillVariables, joinParts, type Variables } from './variables.ts';

export interface ValueOptions {
  source: Source;
  /** Without it, `${NAME}` is plain text. */
  variables: Variables | undefined;
  problems: Problem[];
  /** Reads a field that holds steps. */
  readSteps(node: Node): unknown[];
  /** Told of each alias followed and each image used. Either may throw `bad_input`. */
  onAlias(): void;
  onImage(file: string): void;
}

const SOUGHT_KEYS = ['text', 'regex', 'image', 'point'];

/** Stands in for a value that has a problem, so that the rest can still be checked. */
const blankOf = (schema: TSchema | undefined): unknown => (schema?.type === 'array' ? [] : schema?.type === 'object' ? {} : '');

/** Turns the YAML of one step, or of the header, into checked data, led by its schema. */
export class ValueReader {
  readonly templates: Template[] = [];
  readonly #options: ValueOptions;
  readonly #subject: string;
  readonly #nodes = new Map<string, { key?: Node; value?: Node }>();
  /** Paths whose value is not known, or has been complained of already. */
  readonly #excused = new Set<string>();
  #sound = true;

  constructor(options: ValueOptions, subject: string) {
    this.#options = options;
    this.#subject = subject;
  }

  /** Whether the data fits its schema, with nothing left unknown. */
  get sound(): boolean {
    return this.#sound;
  }

  /** `at` stands in for the location when there is no node. */
  read(node: Node | undefined, schema: TSchema, at: Node | undefined): Record<string, unknown> {
    this.#nodes.set('', { key: at, value: node });
    const value = node ? this.#convert(node, schema, []) : {};
    for (const { path, unknownKey, message, hint } of violationsOf(schema, value, this.#subject)) {
      if (!unknownKey && path.some((_, i) => this.#excused.has(path.slice(0, i + 1).join('/')))) continue;
      if (this.#excused.has('')) continue;
      const { key, value: valueNode } = this.#nodes.get(path.join('/')) ?? {};
      this.complain((unknownKey || !path.length ? key : valueNode) ?? at, message, hint);
    }
    return typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};
  }

  complain(node: Node | undefined, message: string, hint?: string, atRunTime = false): void {
    this.#options.problems.push({ ...this.#options.source.locate(node), message, hint, atRunTime });
    this.#sound = false;
  }

  #excuse(path: string[], node: Node | undefined, message: string, hint?: string, atRunTime = false): void {
    this.#excused.add(path.join('/'));
    this.complain(node, message, hint, atRunTime);
  }

  #convert(written: Node, schema: TSchema | undefined, path: string[]): unknown {
    if (isAlias(written)) this.#options.onAlias();
    const node = this.#options.source.follow(written);
    this.#nodes.set(path.join('/'), { ...this.#nodes.get(path.join('/')), value: written });
    const name = path.findLast((part) => !/^\d+$/.test(part)) ?? this.#subject;
    if (!node) {
      this.#excuse(path, written, `${name} names a YAML anchor that does not exist`, QUOTE_IT);
      return blankOf(schema);
    }
    // The schema will refuse it, so there is no need to go deeper.
    if (!schema) return '';
    const { bare, bareList, kind } = marksOf(schema);

    if (isScalar(node) && node.value === '' && node.type === 'PLAIN') {
      const hint = node.comment
        ? `YAML takes what follows # for a comment. Put it in quotes: "#…"`
        : 'Give it a value, or remove it.';
      this.#excuse(path, node, `${name} has no value`, node.anchor ? QUOTE_IT : hint);
      return blankOf(schema);
    }
    if (kind === 'steps' && isSeq(node)) {
      if (node.items.length) this.#excused.add(path.join('/'));
      return this.#options.readSteps(node);
    }
    if (kind === 'steps' || (schema.type === 'array' && isMap(node))) {
      this.#excuse(path, node, `${name} must be a list`, 'Start each item with "- ".');
      return [];
    }
    const field = isScalar(node) ? bare : isSeq(node) ? bareList : undefined;
    if (field) return { [field]: this.#convert(node, schema.properties[field], [...path, field]) };
    if (isSeq(node)) return node.items.map((item, i) => this.#convert(item as Node, schema.items, [...path, String(i)]));
    if (isScalar(node)) return this.#scalar(node, schema, path, name);
    if (!isMap(node)) return undefined;

    const [only] = node.items;
    if ((bare || schema.type === 'string') && node.flow && node.items.length === 1 && !only?.value) {
      this.#excuse(path, node, `${name} starts with "{", which YAML reads as a set of keys`, 'Put the value in quotes.');
      return blankOf(schema);
    }
    const entries = node.items.map(({ key, value }) => {
      const word = isScalar(key) ? String(key.value) : String(key);
      const inner = [...path, word];
      this.#nodes.set(inner.join('/'), { key: key as Node });
      const part = Object.hasOwn(schema.properties ?? {}, word)
        ? schema.properties[word]
        : Object.values<TSchema>(schema.patternProperties ?? {})[0];
      if (!value) this.#excuse(inner, key as Node, `${word} has no value`, QUOTE_IT);
      return [word, value ? this.#convert(value as Node, part, inner) : blankOf(part)];
    });
    const object = Object.fromEntries(entries);
    if (kind === 'target' && this.#sound && entries.every(([word]) => Object.hasOwn(schema.properties, word as string))) {
      try {
        needOneOf(
          object,
          SOUGHT_KEYS.filter((key) => key in schema.properties),
        );
      } catch (error) {
        this.complain(node, `${name} ${messageOf(error)}`);
      }
    }
    return object;
  }

  #scalar(node: Scalar, schema: TSchema, path: string[], name: string): unknown {
    const { variables, source, onImage } = this.#options;
    const { kind } = marksOf(schema);
    const typed = String(node.value);
    const { parts, unset, malformed } = variables
      ? fillVariables(typed, variables)
      : { parts: [typed], unset: [], malformed: undefined };
    const text = joinParts(parts);
    const refuse = (message: string, hint?: string, atRunTime = false) => {
      this.#excuse(path, node, message, hint, atRunTime);
      return text;
    };
    if (node.anchor && node.type === 'PLAIN' && schema.type === 'string' && !source.text.includes(`*${node.anchor}`)) {
      return refuse(`${name} starts with "&", which YAML reads as an anchor`, 'Put the value in quotes.');
    }
    if (malformed) return refuse(malformed, 'Write $${ for a plain ${.');
    for (const variable of unset)
      refuse(
        `The variable ${variable} is not set`,
        `Set it, pass -e ${variable}=value, or write \${${variable}:-default}.`,
        true,
      );
    if (unset.length) return text;
    if (!text && schema.minLength)
      return refuse(`${name} is empty`, typed ? 'A variable in it is set to nothing.' : undefined, typed !== '');
    if (/^[“‘].*[”’]$/s.test(text) && node.type === 'PLAIN') {
      return refuse(
        `${name} is in curly quotes, which YAML takes for part of the text`,
        'Use straight quotes: "…". Put them around the curly ones if those are meant.',
      );
    }

    if (kind === 'regex') {
      try {
        if (text.length > LIMITS.regexLength) throw new Error(`it is over the limit of ${LIMITS.regexLength} characters`);
        probePattern(patternOf(text));
      } catch (error) {
        return refuse(
          `${name} is not a usable regular expression: ${messageOf(error)}`,
          error instanceof MirroirError ? error.hint : 'Single quotes keep backslashes as they are typed.',
        );
      }
    } else if (kind === 'file' || kind === 'image') {
      const file = resolve(dirname(source.file), text);
      if (!existsSync(file))
        return refuse(`There is no file ${file}`, 'A file is named from the folder of the scenario that uses it.');
      try {
        if (kind === 'image') onImage(file);
      } catch (error) {
        if (!(error instanceof MirroirError)) throw error;
        return refuse(error.message, 'Crop the picture to the icon.');
      }
      return file;
    } else if (schema.type === 'boolean') return /^(true|yes|on)$/i.test(text) || (/^(false|no|off)$/i.test(text) ? false : text);
    else if (schema.type === 'array' && schema.items?.type === 'string') return text.split(/\s*,\s*/);
    else if (schema.type === 'string' && parts.some((part) => typeof part !== 'string')) this.templates.push({ path, parts });
    return text;
  }
}
