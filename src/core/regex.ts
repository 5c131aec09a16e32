import { type Context, createContext, Script } from 'node:vm';
import { MirroirError } from './errors.ts';

/** A sound pattern takes microseconds on a line. This much is only reached by one that backtracks without end. */
const LIMIT_MS = 1000;

let sandbox: { context: Context; script: Script } | undefined;

/** A user's pattern. Unicode mode refuses escapes that people write, such as `\-`, so it is on only where `\p{…}` needs it. */
export const patternOf = (source: string): RegExp => new RegExp(source, /\\[pPu]\{/.test(source) ? 'u' : '');

/** Every match of a user's pattern. Only a script can be stopped in the middle of one, so it runs as a script. */
export function matchesWithin(pattern: RegExp, text: string): RegExpExecArray[] {
  sandbox ??= { context: createContext(), script: new Script('[...text.matchAll(pattern)]') };
  Object.assign(sandbox.context, { text, pattern: new RegExp(pattern.source, `${pattern.flags.replace(/[gy]/g, '')}g`) });
  try {
    return [...sandbox.script.runInContext(sandbox.context, { timeout: LIMIT_MS })];
  } catch (cause) {
    throw new MirroirError('bad_input', `/${pattern.source}/ takes over ${LIMIT_MS / 1000} s on one line of text`, {
      cause,
      hint: 'Take out the repeat inside a repeat, as in (a+)+.',
    });
  }
}

/** Throws for a pattern that runs away on the plainest lines, so that it is refused before any gesture. */
export function probePattern(pattern: RegExp): void {
  // Only a repeated group can backtrack exponentially.
  if (!/\)[*+{]/.test(pattern.source)) return;
  const letters = new Set(['a', '1', ' ', ...(pattern.source.match(/(?<!\\)[\p{L}\p{N}]/gu) ?? []).slice(0, 8)]);
  for (const letter of letters) matchesWithin(pattern, `${letter.repeat(48)}\0`);
}
