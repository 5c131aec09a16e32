import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { MirroirError } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import type { HandsetOptions } from './handset.ts';
import { withHandset } from './handsets.ts';
import { phoneOf } from './phone.ts';
import type { Workspace } from './workspace.ts';

export type Script = { file: string } | { text: string };

function urlOf(script: Script, cwd: string): string {
  if ('text' in script) {
    if (!script.text.trim())
      throw new MirroirError('bad_input', 'The script is empty', { hint: 'Name a file, or send one on stdin.' });
    return `data:text/javascript;base64,${Buffer.from(script.text).toString('base64')}`;
  }
  if (/\.ya?ml$/i.test(script.file))
    throw new MirroirError('bad_input', `${script.file} is a scenario, not a script`, { hint: 'Run it with "mirroir test".' });
  if (!existsSync(resolve(cwd, script.file))) throw new MirroirError('bad_input', `There is no file ${script.file}`);
  return pathToFileURL(resolve(cwd, script.file)).href;
}

/** What a script throws is the script's failure, not a bug in mirroir. */
function blame(cause: unknown): MirroirError {
  if (cause instanceof MirroirError) return cause;
  const told = (cause instanceof Error ? (cause.stack ?? cause.message) : String(cause))
    .replace(/data:text\/javascript;base64,[\w+/=]*/g, '(stdin)')
    .replace(/\n\s+at .*(node:internal|dist[/\\]chunks[/\\]).*/g, '');
  const cannotLoad =
    cause instanceof SyntaxError || /^ERR_(MODULE|UNSUPPORTED|UNKNOWN_FILE)/.test(Reflect.get(Object(cause), 'code'));
  return new MirroirError(cannotLoad ? 'bad_input' : 'step_failed', told, { cause });
}

/** Runs a module with `phone`, each of its methods, `args`, and the exports of `helpers.mjs` as globals. */
export async function runScript(
  progress: Progress,
  workspace: Workspace,
  options: HandsetOptions,
  script: Script,
  args: string[],
) {
  const url = urlOf(script, workspace.cwd);
  const helpers = workspace.configDirs.toReversed().map((folder) => join(folder, 'helpers.mjs'));
  await withHandset(progress, workspace, options, async (handset) => {
    const phone = phoneOf(progress, handset, () => handset.stop());
    const { name: _, close: __, ...methods } = phone;
    Object.assign(globalThis, methods, { phone, args });
    // A call that the script did not await fails it too.
    let onRejection = (_: unknown) => {};
    const rejected = new Promise<never>((_, fail) => {
      onRejection = fail;
    });
    process.on('unhandledRejection', onRejection);
    const run = async () => {
      for (const file of helpers.filter(existsSync)) Object.assign(globalThis, await import(pathToFileURL(file).href));
      const { default: main } = await import(url);
      if (typeof main === 'function') await main(phone);
      do {
        await handset.take(progress, async () => {});
        await progress.sleep(0);
      } while (handset.queue.size);
    };
    try {
      await progress.race(Promise.race([run(), rejected]));
    } catch (cause) {
      throw blame(cause);
    }
  });
}
