import { isMap, isScalar, isSeq, LineCounter, type Node, type Pair, parseDocument, visit, type YAMLMap } from 'yaml';
import type { Edit } from './scene.ts';

export interface Place {
  line: number;
  column: number;
}

interface Splice {
  start: number;
  end: number;
  text: string;
}

interface WrittenStep {
  map: YAMLMap;
  pair: Pair<Node, Node | null>;
  inFlowList: boolean;
}

/** Keys that say how to touch or wait, not what to look for. */
const NOT_SOUGHT = ['timeout', 'optional', 'offset', 'point', 'duration'];

function flow(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flow).join(', ')}]`;
  if (typeof value !== 'object' || !value) {
    const text = String(value);
    return /^[\p{L}\p{N}]([\p{L}\p{N} .'&/-]*[\p{L}\p{N}])?$/u.test(text) ? text : JSON.stringify(text);
  }
  const entries = Object.entries(value);
  if (entries.length === 1 && 'text' in value) return flow(value.text);
  return `{ ${entries.map(([key, each]) => `${key}: ${flow(each)}`).join(', ')} }`;
}

function keysOf({ value }: WrittenStep['pair']): Record<string, unknown> | undefined {
  return isScalar(value) ? { text: value.value } : isMap(value) ? value.toJSON() : undefined;
}

/** A scenario file's text. Edits touch only the characters that they must, and are never written. */
export class ScenarioText {
  readonly #text: string;
  readonly #lines = new LineCounter();
  readonly #steps = new Map<string, WrittenStep>();

  constructor(text: string) {
    this.#text = text;
    visit(parseDocument(text, { schema: 'failsafe', lineCounter: this.#lines }), {
      Seq: (_, list) => {
        for (const map of list.items) {
          const pair = isMap(map) ? (map.items[0] as WrittenStep['pair'] | undefined) : undefined;
          if (!isMap(map) || !pair?.key?.range) continue;
          const { line, col } = this.#lines.linePos(pair.key.range[0]);
          this.#steps.set(`${line}:${col}`, { map, pair, inFlowList: isSeq(list) && list.flow === true });
        }
      },
    });
  }

  /** The lines of the step in that place. */
  sourceOf(place: Place): string {
    const step = this.#stepAt(place);
    const start = this.#lines.lineStarts[place.line - 1] ?? 0;
    return this.#text.slice(start, this.#lineEnd(step ? this.#endOf(step) : start));
  }

  /**
   * The edit as a unified diff, or undefined where it cannot be made safely.
   * A new label goes to `others` too: the later steps that look for the same one.
   */
  diff(file: string, edit: Edit, place: Place, label: string | undefined, others: Place[]): string | undefined {
    // In a scenario, braces in a text would be read as a variable or a remembered value.
    const texts = 'relabel' in edit ? [edit.relabel] : Object.values(('set' in edit ? edit.set : edit.keys) ?? {});
    const step = this.#stepAt(place);
    if (!step || texts.some((text) => String(text).includes('{'))) return undefined;
    const splices = this.#splicesFor(edit, step, label);
    if (!splices.length) return undefined;
    if ('relabel' in edit) {
      for (const other of others.flatMap((each) => this.#stepAt(each) ?? []))
        splices.push(...this.#splicesFor(edit, other, label));
    }
    return [`--- ${file}`, `+++ ${file}`, ...this.#hunks(splices), ''].join('\n');
  }

  #stepAt({ line, column }: Place): WrittenStep | undefined {
    return this.#steps.get(`${line}:${column}`);
  }

  /** A block's own range runs on past its last line break. */
  #endOf({ pair }: WrittenStep): number {
    return this.#text.slice(0, (pair.value ?? pair.key).range![1]).trimEnd().length;
  }

  #lineStart(offset: number): number {
    return this.#lines.lineStarts[this.#lines.linePos(offset).line - 1] ?? 0;
  }

  #lineEnd(offset: number): number {
    const end = this.#text.indexOf('\n', offset);
    return end < 0 ? this.#text.length : end;
  }

  #splicesFor(edit: Edit, step: WrittenStep, label: string | undefined): Splice[] {
    const { pair, map } = step;
    const keys = keysOf(pair);
    if ('relabel' in edit) {
      const splices: Splice[] = [];
      visit(pair.value, {
        // A list holds steps of its own.
        Seq: () => visit.SKIP,
        Scalar: (key, { value, range }) => {
          if (key !== 'key' && value === label && range)
            splices.push({ start: range[0], end: range[1], text: flow(edit.relabel) });
        },
      });
      return splices;
    }
    if ('set' in edit) {
      return keys ? [{ start: pair.key.range![1], end: this.#endOf(step), text: `: ${flow({ ...keys, ...edit.set })}` }] : [];
    }
    if (edit.sameTarget && !keys) return [];
    const sought = Object.entries((edit.sameTarget && keys) || {}).filter(([key]) => !NOT_SOUGHT.includes(key));
    const args = { ...Object.fromEntries(sought), ...edit.keys };
    const text = Object.keys(args).length ? `${edit.insert}: ${flow(args)}` : edit.insert;
    const start = map.range![0];
    if (step.inFlowList) return [{ start, end: start, text: `${text.includes(':') ? `{ ${text} }` : text}, ` }];
    const lineStart = this.#lineStart(start);
    const dash = this.#text.slice(lineStart, start);
    const ending = this.#text.includes('\r\n') ? '\r\n' : '\n';
    return /^ *- +$/.test(dash) ? [{ start: lineStart, end: lineStart, text: dash + text + ending }] : [];
  }

  #hunks(splices: Splice[]): string[] {
    const groups: Splice[][] = [];
    for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
      const last = groups.at(-1)?.at(-1);
      if (last && splice.start < last.end) continue;
      if (last && splice.start <= this.#lineEnd(last.end)) groups.at(-1)?.push(splice);
      else groups.push([splice]);
    }
    let shift = 0;
    return groups.flatMap((group) => {
      const [from, to] = [this.#lineStart(group[0]!.start), this.#lineEnd(group.at(-1)!.end)];
      const old = this.#text.slice(from, to);
      const edited = group.reduceRight(
        (all, { start, end, text }) => all.slice(0, start - from) + text + all.slice(end - from),
        old,
      );
      const [removed, added] = [old.split('\n'), edited.split('\n')];
      const { line } = this.#lines.linePos(from);
      const head = `@@ -${line},${removed.length} +${line + shift},${added.length} @@`;
      shift += added.length - removed.length;
      const kept = edited.endsWith(`\n${old}`) ? added.splice(-removed.length) : undefined;
      const unended = to === this.#text.length ? ['\\ No newline at end of file'] : [];
      const marked = (sign: string, lines: string[]) => lines.map((each) => sign + each);
      if (kept) return [`@@ -${line - 1},0 +${line + shift - added.length},${added.length} @@`, ...marked('+', added)];
      return [head, ...marked('-', removed), ...unended, ...marked('+', added), ...unended];
    });
  }
}
