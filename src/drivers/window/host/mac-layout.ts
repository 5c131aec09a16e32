import { MirroirError } from '../../../core/errors.ts';
import { didYouMean } from '../../../core/suggest.ts';
import type { Chord, Desktop, Layout } from '../desktop.ts';
import type { Apple, Ref } from './apple.ts';
import type { CoreFoundation } from './core-foundation.ts';

const NAMED = {
  return: 36,
  tab: 48,
  space: 49,
  backspace: 51,
  escape: 53,
  forward_delete: 117,
  left: 123,
  right: 124,
  down: 125,
  up: 126,
};
/** Carbon's modifier bits, shifted right by 8. */
const LEVELS: [state: number, modifiers: Chord['modifiers']][] = [
  [0, []],
  [2, ['shift']],
  [8, ['option']],
  [10, ['option', 'shift']],
];
/** The two keys whose places differ between ANSI and ISO keyboards. */
const [SECTION, GRAVE] = [10, 50];
const PREFIX = 'com.apple.keylayout.';
/** Key codes of runs of keys, by the PC scan code of the first. */
const SCAN_RUNS: [firstScan: number, codes: number[]][] = [
  [2, [18, 19, 20, 21, 23, 22, 26, 28, 25, 29, 27, 24]],
  [16, [12, 13, 14, 15, 17, 16, 32, 34, 31, 35, 33, 30]],
  [30, [0, 1, 2, 3, 5, 4, 38, 40, 37, 41, 39, 50]],
  [43, [42, 6, 7, 8, 9, 11, 45, 46, 43, 47, 44]],
  [57, [49]],
];

export function macLayout(apple: Apple, cf: CoreFoundation): Pick<Desktop, 'layout' | 'codeOfScan'> {
  function sourceNamed(name: string): Ref {
    const sources = cf.items(cf.own(apple.createLayoutList(null, 1)));
    const names = sources.map((source) => cf.text(apple.layoutProperty(source, apple.layoutIdKey)).replace(PREFIX, ''));
    const wanted = name.replace(PREFIX, '');
    const source = sources[names.indexOf(wanted)];
    if (source) return source;
    throw new MirroirError('bad_input', `macOS has no keyboard layout "${name}"`, {
      hint: didYouMean(wanted, names) || 'Give a name such as US, British, French, German or Canadian-CSA.',
    });
  }

  /** Asks the layout what every key makes, alone and after each dead key. */
  function charactersOf(source: Ref, codeFor: (code: number) => number | undefined): Layout['characters'] {
    const data = source && apple.layoutProperty(source, apple.layoutDataKey);
    if (!data) throw new MirroirError('setup', 'That input source is not a keyboard layout', { hint: 'Choose one such as US.' });
    const table = apple.bytes(data);
    const buffer = Buffer.alloc(8);
    const after = (dead: number) =>
      LEVELS.flatMap(([state, modifiers]) =>
        Array.from({ length: GRAVE + 1 }, (_, key) => key).flatMap((key) => {
          const [deadState, length]: [[number], [number]] = [[dead], [0]];
          const code = codeFor(key);
          if (code === undefined || apple.translateKey(table, key, 0, state, 0, 0, deadState, 4, length, buffer)) return [];
          return [{ text: buffer.toString('utf16le', 0, length[0] * 2), dead: deadState[0], chord: { code, modifiers } }];
        }),
      );
    const keys = after(0);
    const plain = keys.map(({ text, chord }): [string, Chord[]] => [text, [chord]]);
    const composed = keys
      .filter(({ text, dead }) => dead && !text)
      .flatMap((first) => after(first.dead).map(({ text, chord }): [string, Chord[]] => [text, [first.chord, chord]]));
    return [...plain, ...composed].filter(([text]) => /^\P{C}$/u.test(text));
  }

  return {
    layout: (name) =>
      cf.scoped(() => {
        if (name === undefined)
          return { named: NAMED, characters: charactersOf(cf.own(apple.copyCurrentLayout()), (code) => code) };
        // A named layout is a phone's. It ignores the section key under US, and swaps it with the grave key under others.
        const swapped = name.replace(PREFIX, '') === 'US' ? { [SECTION]: undefined } : { [SECTION]: GRAVE, [GRAVE]: SECTION };
        const moved = new Map(Object.entries(swapped).map(([from, to]) => [Number(from), to]));
        return {
          named: NAMED,
          characters: charactersOf(sourceNamed(name), (code) => (moved.has(code) ? moved.get(code) : code)),
        };
      }),
    codeOfScan: (scan) => SCAN_RUNS.map(([first, codes]) => codes[scan - first]).find((code) => code !== undefined),
  };
}
