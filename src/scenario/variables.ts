import type { Template } from '../steps/definition.ts';

export interface Filled {
  /** Literal text, and the `{name}` holes that the file itself wrote. A variable's value never makes one. */
  parts: Template['parts'];
  /** Variables with neither a value nor a default. */
  unset: string[];
  /** Why the text cannot be read, if it cannot. */
  malformed?: string;
}

/** `value` is what the variable is set to; `use` is told what it came to, default included. */
export interface Variables {
  value(name: string): string | undefined;
  use(name: string, value: string): void;
}

const TOKEN = /\$\$\{|\$\{|\{([A-Za-z_]\w*)\}/g;

function closingBrace(text: string, from: number): number {
  for (let i = from, depth = 1; i < text.length; i++) {
    if (text[i] === '{') depth++;
    if (text[i] === '}' && --depth === 0) return i;
  }
  return -1;
}

export const joinParts = (parts: Template['parts'], fill = (name: string) => `{${name}}`): string =>
  parts.map((part) => (typeof part === 'string' ? part : fill(part.name))).join('');

/** Fills in `${VAR}` and `${VAR:-default}`, once. `$${` stands for a plain `${`. */
export function fillVariables(text: string, variables: Variables, depth = 0): Filled {
  const filled: Filled = { parts: [], unset: [] };
  const token = new RegExp(TOKEN);
  let done = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    filled.parts.push(text.slice(done, match.index));
    if (match[1]) filled.parts.push({ name: match[1] });
    else if (match[0] === '$${') filled.parts.push('${');
    else {
      const end = closingBrace(text, token.lastIndex);
      const [, name, fallback] =
        (end < 0 || depth > 8 ? null : /^([A-Za-z_]\w*)(?::-(.*))?$/s.exec(text.slice(token.lastIndex, end))) ?? [];
      if (!name) return { parts: [text], unset: [], malformed: 'A variable is written ${NAME} or ${NAME:-default}' };
      const value = variables.value(name);
      const inner = !value && fallback !== undefined ? fillVariables(fallback, variables, depth + 1) : undefined;
      if (inner?.malformed) return { ...inner, parts: [text] };
      if (inner || value !== undefined) variables.use(name, inner ? joinParts(inner.parts) : (value ?? ''));
      filled.parts.push(...(inner?.parts ?? [value ?? `\${${name}}`]));
      filled.unset.push(...(inner?.unset ?? (value === undefined ? [name] : [])));
      token.lastIndex = end + 1;
    }
    done = token.lastIndex;
  }
  filled.parts.push(text.slice(done));
  return filled;
}
