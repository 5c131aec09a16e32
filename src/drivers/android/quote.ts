import { MirroirError } from '../../core/errors.ts';

/** One word for the phone's shell, whatever the text holds. */
export function quote(text: string | number): string {
  if (String(text).includes('\0')) throw new MirroirError('bad_input', 'A NUL character cannot be sent to an Android phone');
  return `'${String(text).replaceAll("'", `'\\''`)}'`;
}

/** A shell line in which every interpolated value is quoted. */
export const sh = (parts: TemplateStringsArray, ...values: (string | number)[]): string =>
  parts.reduce((line, part, i) => line + quote(values[i - 1]!) + part);
