import { existsSync, readFileSync } from 'node:fs';
import type { Static, TSchema } from '@sinclair/typebox';
import { MirroirError, messageOf } from '../core/errors.ts';
import { decodeText } from '../core/files.ts';
import { violationsOf } from '../core/validate.ts';

/** Throws one error for all that does not fit the schema. `where` names the file, flag or variable. */
export function checked<Schema extends TSchema>(schema: Schema, data: unknown, where: string): Static<Schema> {
  const violations = violationsOf(schema, data, 'it');
  if (!violations.length) return data as Static<Schema>;
  throw new MirroirError('bad_input', `${where}: ${violations.map(({ message }) => message).join('; ')}`, {
    hint: violations[0]?.hint,
  });
}

/** The data in a JSON file, or undefined when there is no such file or nothing in it. */
export function readJson(file: string): unknown {
  if (!existsSync(file)) return undefined;
  let text = '';
  try {
    text = decodeText(readFileSync(file));
    return text.trim() ? JSON.parse(text) : undefined;
  } catch (cause) {
    if (!(cause instanceof SyntaxError)) {
      throw new MirroirError('bad_input', `${file}: ${messageOf(cause)}`, {
        cause,
        hint: cause instanceof MirroirError ? cause.hint : undefined,
      });
    }
    // The parser's message quotes the file, which may hold a credential.
    const offset = /position (\d+)/.exec(cause.message)?.[1];
    const line = offset === undefined ? '' : `:${text.slice(0, Number(offset)).split('\n').length}`;
    throw new MirroirError('bad_input', `${file}${line}: this is not valid JSON`, {
      hint: 'JSON takes straight double quotes, no comments, and no comma after the last item.',
    });
  }
}
