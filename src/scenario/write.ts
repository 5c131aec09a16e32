import { isAbsolute, relative, sep } from 'node:path';
import type { TSchema } from '@sinclair/typebox';
import { Document, type Node, Pair, Scalar, YAMLMap, YAMLSeq } from 'yaml';
import { marksOf } from '../steps/fields.ts';
import { stepNamed } from '../steps/registry.ts';
import { type Header, HeaderSchema } from './header.ts';

/** A step as data. `${NAME}` in its text is written as it stands, and so is a variable: see `literal`. */
export interface WrittenStep {
  type: string;
  args?: Record<string, unknown>;
  /** Put at the end of its line. */
  comment?: string;
}

export type WrittenHeader = Omit<Header, 'before' | 'steps' | 'after'>;

/** Text that must not be taken for a variable when the file is read. */
export const literal = (text: string): string => text.replaceAll('${', () => '$${');

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function scalarOf(value: unknown): Scalar {
  const scalar = new Scalar(value);
  // Plain, these would be folded, be refused as a slip, or hide from a reader of the file.
  if (typeof value === 'string' && /^[“‘]|[\p{C}\p{Zl}\p{Zp}]|^\s|\s$/u.test(value)) scalar.type = 'QUOTE_DOUBLE';
  return scalar;
}

function mapOf(entries: [string, Node][], flow: boolean): YAMLMap {
  return Object.assign(new YAMLMap(), { flow, items: entries.map(([key, value]) => new Pair(new Scalar(key), value)) });
}

const listOf = (items: Node[], flow: boolean): YAMLSeq => Object.assign(new YAMLSeq(), { flow, items });

/** The value in the shortest form that its schema allows. */
function nodeOf(value: unknown, schema: TSchema | undefined, folder: string | undefined): Node {
  const { kind, bare, bareList } = marksOf(schema);
  if (Array.isArray(value)) {
    const items = value.map((item) => (kind === 'steps' ? stepNode(item, folder) : nodeOf(item, schema?.items, folder)));
    return listOf(items, kind !== 'steps');
  }
  if (!isRecord(value)) {
    const isPath = folder !== undefined && (kind === 'file' || kind === 'image') && isAbsolute(String(value));
    return scalarOf(isPath ? relative(folder, String(value)).split(sep).join('/') : value);
  }
  const properties: Record<string, TSchema> = schema?.properties ?? {};
  const entries = Object.entries(value)
    .filter(([, each]) => each !== undefined)
    .map(([key, each]): [string, Node] => [
      key,
      nodeOf(each, Object.hasOwn(properties, key) ? properties[key] : undefined, folder),
    ]);
  const [only, other] = entries;
  if (only && !other && only[0] === (Array.isArray(value[only[0]]) ? bareList : bare) && !isRecord(value[only[0]]))
    return only[1];
  return mapOf(entries, !entries.some(([, node]) => node instanceof YAMLSeq && !node.flow));
}

function stepNode({ type, args = {}, comment }: WrittenStep, folder: string | undefined): Node {
  const given = Object.values(args).some((value) => value !== undefined);
  const value = given ? nodeOf(args, stepNamed(type)?.args, folder) : new Scalar(type);
  if (comment) value.comment = ` ${comment.replace(/[\s\p{C}]+/gu, ' ')}`;
  return given ? mapOf([[type, value]], false) : value;
}

function print(node: Node): string {
  return new Document(node).toString({
    lineWidth: 0,
    blockQuote: false,
    flowCollectionPadding: true,
    doubleQuotedMinMultiLineLength: Number.POSITIVE_INFINITY,
  });
}

/** Steps as a YAML list. Files are named from `folder`, where the scenario will be. */
export const stepsText = (steps: WrittenStep[], folder?: string): string =>
  print(nodeOf(steps, HeaderSchema.properties.steps, folder));

/** A whole scenario file. Files are named from `folder`, where it will be. */
export function scenarioText(header: WrittenHeader, steps: WrittenStep[], folder?: string): string {
  const entries = Object.entries(header)
    .filter(([, value]) => value !== undefined && Object.keys(value).length > 0)
    .map(([key, value]): [string, Node] => [key, nodeOf(value, undefined, folder)]);
  const list = print(mapOf([['steps', nodeOf(steps, HeaderSchema.properties.steps, folder)]], false));
  return entries.length ? `${print(mapOf(entries, false))}\n${list}` : list;
}
