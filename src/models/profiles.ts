import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { type Static, Type } from '@sinclair/typebox';
import { parseDocument } from 'yaml';
import { MirroirError, messageOf } from '../core/errors.ts';
import { decodeText } from '../core/files.ts';
import { packageFile } from '../core/package-files.ts';
import { didYouMean } from '../core/suggest.ts';
import { violationsOf } from '../core/validate.ts';

const OLLAMA = 'ollama:';

const oneOf = <Value extends string>(...values: Value[]) => Type.Unsafe<Value>({ type: 'string', enum: values });
const Text = Type.Optional(Type.String({ minLength: 1 }));

const ProfileSchema = Type.Object(
  {
    name: Text,
    description: Text,
    mode: Type.Optional(oneOf('api', 'command')),
    provider: Type.Optional(oneOf('anthropic', 'openai', 'ollama')),
    model: Text,
    api_key_env: Type.Optional(
      Type.String({ pattern: '^[A-Za-z_]\\w*$', description: 'Give the name of the variable that holds the key, not the key.' }),
    ),
    base_url: Type.Optional(Type.String({ pattern: '^https?://', description: 'It starts with http:// or https://.' })),
    system_prompt: Text,
    max_tokens: Type.Optional(Type.Integer({ minimum: 1 })),
    timeout: Type.Optional(Type.Number({ exclusiveMinimum: 0, description: 'Seconds.' })),
    pictures: Type.Optional(Type.Boolean()),
    command: Text,
    args: Type.Optional(Type.Array(Type.String())),
  },
  { additionalProperties: false },
);

export type Profile = Static<typeof ProfileSchema> & { name: string };

/** Where profiles and prompts are looked for. A `Workspace` is one. */
export interface ProfileContext {
  projectDir: string;
  homeDir: string;
}

export interface ProfileFile {
  /** The file's own name, and the `name` in it. */
  names: string[];
  file: string;
  origin: 'project' | 'home' | 'built-in';
}

const parse = (file: string) => parseDocument(decodeText(readFileSync(file)), { schema: 'failsafe' });

function namesIn(file: string): string[] {
  const own = basename(file, extname(file));
  try {
    const name = parse(file).get('name');
    return typeof name === 'string' && name !== own ? [own, name] : [own];
  } catch {
    // What is wrong with a profile is said when it is named.
    return [own];
  }
}

function filesIn(folder: string, origin: ProfileFile['origin']): ProfileFile[] {
  const files = existsSync(folder) ? readdirSync(folder).filter((name) => /\.ya?ml$/.test(name)) : [];
  return files.sort().map((name) => ({ names: namesIn(join(folder, name)), file: join(folder, name), origin }));
}

/** Every profile, the first of a name winning. A project's loses each built-in name, so a checkout cannot redirect one. */
export function listProfiles({ projectDir, homeDir }: ProfileContext): ProfileFile[] {
  const builtIn = filesIn(packageFile('agents'), 'built-in');
  const isFree = (name: string) => !name.startsWith(OLLAMA) && !builtIn.some(({ names }) => names.includes(name));
  const project = projectDir === homeDir ? [] : filesIn(join(projectDir, 'agents'), 'project');
  return [
    ...project.map((profile) => ({ ...profile, names: profile.names.filter(isFree) })),
    ...filesIn(join(homeDir, 'agents'), 'home'),
    ...builtIn,
  ];
}

export function readProfile(file: string, name: string): Profile {
  const refuse = (message: string, hint?: string) => new MirroirError('bad_input', `${file}: ${message}`, { hint });
  let data: unknown;
  try {
    const document = parse(file);
    // The parser's own words quote the file, which may hold a key.
    const [line] = document.errors.map(({ linePos }) => linePos?.[0].line ?? 1);
    if (line) throw new Error(`line ${line} is not valid YAML`);
    data = document.toJS();
  } catch (cause) {
    throw refuse(messageOf(cause));
  }
  const violations = violationsOf(ProfileSchema, data, 'the profile');
  if (violations.length) throw refuse(violations.map(({ message }) => message).join('; '), violations[0]?.hint);
  const profile: Profile = { ...(data as Static<typeof ProfileSchema>), name };
  profile.mode ??= profile.command ? 'command' : 'api';
  if (profile.mode === 'command' && !profile.command) throw refuse('mode: command needs the key "command"');
  if (profile.mode === 'api' && !profile.provider && !profile.base_url)
    throw refuse('mode: api needs the key "provider"', 'Use anthropic, openai or ollama.');
  return profile;
}

export const isModelName = (name: string, context: ProfileContext): boolean =>
  name.startsWith(OLLAMA) || listProfiles(context).some(({ names }) => names.includes(name));

/** What to say after a name that is no model's. */
export function modelHint(name: string, context: ProfileContext): string {
  const names = [...new Set(listProfiles(context).flatMap((profile) => profile.names))];
  return didYouMean(name, names) ?? `The models are ${[...names, `${OLLAMA}<model>`].join(', ')}.`;
}

export function findProfile(name: string, context: ProfileContext): Profile {
  if (name.startsWith(OLLAMA) && name !== OLLAMA)
    return { name, mode: 'api', provider: 'ollama', model: name.slice(OLLAMA.length) };
  const found = listProfiles(context).find(({ names }) => names.includes(name));
  if (!found) throw new MirroirError('bad_input', `There is no model "${name}"`, { hint: modelHint(name, context) });
  return readProfile(found.file, name);
}

/** The text of `prompts/<name>.md`: the project's, else the home one, else the one that comes with mirroir. */
export function readPrompt(name: string, { projectDir, homeDir }: ProfileContext): string {
  const path = join('prompts', `${name}.md`);
  const file = [projectDir, homeDir].map((folder) => join(folder, path)).find(existsSync) ?? packageFile(`prompts/${name}.md`);
  try {
    return decodeText(readFileSync(file)).trim();
  } catch (cause) {
    throw new MirroirError('bad_input', `Cannot read ${file}: ${messageOf(cause)}`, { cause });
  }
}
