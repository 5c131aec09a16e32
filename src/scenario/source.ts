import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { type Document, isAlias, LineCounter, type Node, parseDocument, visit, type YAMLError } from 'yaml';
import { MirroirError, messageOf } from '../core/errors.ts';
import { decodeText } from '../core/files.ts';
import type { Location } from '../steps/definition.ts';
import { LIMITS } from './limits.ts';
import type { Problem } from './problems.ts';

export const QUOTE_IT = 'Put the value in quotes if it holds ": ", " #" or ${…}, or starts with one of * & ! @ ` % [ { | >.';
const NO_BREAK = 'The file has no-break spaces, which YAML takes for letters. Replace them with plain ones.';
const YAML_HINTS: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'Indent with spaces, not tabs.',
  BAD_INDENT: 'Line it up with the items beside it.',
  DUPLICATE_KEY: 'Each step starts with "- ", and each key is given once.',
  MULTIPLE_DOCS: 'A scenario is one YAML document: remove the "---" line, and put the steps under "steps:".',
  MISSING_CHAR: 'Close the quote or bracket, and line the item up with the others.',
};

/** Reads a file that a scenario is made of, refusing one that is too large or is no plain file. */
export function readLimited(file: string, limit: number): Buffer {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > limit) throw new Error(`it is over the limit of ${limit >> 20} MiB`);
    return readFileSync(file);
  } catch (cause) {
    throw new MirroirError('bad_input', `Cannot read ${file}: ${messageOf(cause)}`, { cause });
  }
}

export const sha256 = (bytes: Uint8Array): string => createHash('sha256').update(bytes).digest('hex');

/** The YAML parser recurses once for each level, so a file is measured before it is parsed. */
function isTooDeep(text: string): boolean {
  let depth = 0;
  for (const [bracket] of text.matchAll(/[[\]{}]/g)) {
    depth = Math.max(0, depth + ('[{'.includes(bracket) ? 1 : -1));
    if (depth > LIMITS.yamlDepth) return true;
  }
  return new RegExp(`^(?: {${LIMITS.yamlDepth * 8}}|\\s*(?:[-?] +){${LIMITS.yamlDepth}})`, 'm').test(text);
}

/** One parsed YAML file. Every scalar in it is text, as typed. */
export class Source {
  readonly file: string;
  readonly text: string;
  readonly problems: Problem[] = [];
  readonly #lines = new LineCounter();
  readonly #document: Document | undefined;
  #aliased: Map<Node, Node | undefined> | undefined;

  constructor(file: string, content: Uint8Array | string) {
    this.file = file;
    this.text = typeof content === 'string' ? content : decodeText(content);
    if (isTooDeep(this.text))
      throw new MirroirError('bad_input', `The file is nested over the limit of ${LIMITS.yamlDepth} levels`);
    if (/\r(?!\n)/.test(this.text))
      throw new MirroirError('bad_input', 'The lines end in CR alone', { hint: 'Save it with LF or CRLF line endings.' });
    this.#document = parseDocument(this.text, { schema: 'failsafe', lineCounter: this.#lines, prettyErrors: false });
    const faults = [...this.#document.errors, ...this.#document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
    // One slip sets off several errors on its line. The parser's own words may quote the text, which may be a password.
    for (const { code, message, pos } of faults) {
      const location = this.#locate(pos[0]);
      if (this.problems.some(({ line }) => line === location.line)) continue;
      const reason = code === 'MULTIPLE_DOCS' ? 'There is a second document' : message.replace(/: .*$/s, '');
      this.problems.push({
        ...location,
        message: `This is not valid YAML. ${reason}`,
        hint: this.text.includes('\u00a0') ? NO_BREAK : (YAML_HINTS[code] ?? QUOTE_IT),
      });
      if (this.problems.length === 10) break;
    }
  }

  get root(): Node | undefined {
    return this.#document?.contents ?? undefined;
  }

  locate(node: Node | undefined): Location {
    return this.#locate(node?.range?.[0] ?? 0);
  }

  /** The node itself, or the one that it is an alias of. */
  follow(node: unknown): Node | undefined {
    if (!isAlias(node)) return (node ?? undefined) as Node | undefined;
    if (!this.#aliased) {
      const aliased = new Map<Node, Node | undefined>();
      const anchors = new Map<string, Node>();
      visit(this.#document ?? null, {
        Node(_, each) {
          if (isAlias(each)) aliased.set(each, anchors.get(each.source));
          else if (each.anchor) anchors.set(each.anchor, each);
        },
      });
      this.#aliased = aliased;
    }
    return this.#aliased.get(node);
  }

  #locate(offset: number): Location {
    const { line, col } = this.#lines.linePos(offset);
    return { file: this.file, line: Math.max(1, line), column: Math.max(1, col) };
  }
}
