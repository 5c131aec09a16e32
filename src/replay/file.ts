import { readFileSync, statSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { type Static, Type } from '@sinclair/typebox';
import { decodeText, writeWhole } from '../core/files.ts';
import { HintSchema, type StoredHint } from '../core/hints.ts';
import { violationsOf } from '../core/validate.ts';

const VERSION = 1;
const MAX_BYTES = 64 << 20;

export const CompiledSchema = Type.Object(
  {
    version: Type.Literal(VERSION),
    sources: Type.Record(Type.String(), Type.String(), {
      description: 'The SHA-256 of the scenario and of each file that it uses.',
    }),
    geometries: Type.Record(Type.String(), Type.Array(HintSchema), {
      description: 'The hints, for each platform and screen size.',
    }),
  },
  { title: 'mirroir compiled scenario', additionalProperties: false },
);
type Compiled = Static<typeof CompiledSchema>;

/** What a compiled file is made from. */
export interface Compilable {
  file: string;
  sources: Map<string, string>;
}

export type CompiledState =
  { state: 'none' } | { state: 'stale'; reason: string } | { state: 'fresh'; geometries: Compiled['geometries'] };

export const compiledPath = (scenarioFile: string): string => `${scenarioFile.replace(/\.ya?ml$/i, '')}.compiled.json`;

const sourcesOf = ({ file, sources }: Compilable): Compiled['sources'] =>
  Object.fromEntries([...sources].map(([path, hash]) => [relative(dirname(file), path).split(sep).join('/'), hash]));

export function readCompiled(scenario: Compilable): CompiledState {
  const path = compiledPath(scenario.file);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return { state: 'none' };
  const stale = (reason: string) => ({ state: 'stale', reason }) as const;
  let data: Compiled;
  try {
    if (!stats.isFile() || stats.size > MAX_BYTES) return stale('it is damaged');
    data = JSON.parse(decodeText(readFileSync(path)));
    if (Number.isInteger(data.version) && data.version !== VERSION) return stale('another version of mirroir wrote it');
  } catch {
    return stale('it is damaged');
  }
  if (violationsOf(CompiledSchema, data, 'file').length) return stale('it is damaged');
  const now = sourcesOf(scenario);
  const changed = Object.keys({ ...now, ...data.sources }).find((name) => now[name] !== data.sources[name]);
  return changed ? stale(`${changed} has changed`) : { state: 'fresh', geometries: data.geometries };
}

/** Stores one geometry's hints beside the others. A hint takes one line, so that a diff shows which steps moved. */
export async function writeCompiled(scenario: Compilable, geometry: string, hints: StoredHint[]): Promise<void> {
  const earlier = readCompiled(scenario);
  const geometries = Object.entries({ ...(earlier.state === 'fresh' && earlier.geometries), [geometry]: hints })
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(
      ([name, list]) =>
        `    ${JSON.stringify(name)}: [\n${list.map((hint) => `      ${JSON.stringify(hint)}`).join(',\n')}\n    ]`,
    );
  const text = `{\n  "version": ${VERSION},\n  "sources": ${JSON.stringify(sourcesOf(scenario))},\n  "geometries": {\n${geometries.join(',\n')}\n  }\n}\n`;
  await writeWhole(compiledPath(scenario.file), text);
}
