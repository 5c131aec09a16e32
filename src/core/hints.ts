import { type Static, Type } from '@sinclair/typebox';
import type { Rows } from './driver.ts';
import type { Box } from './geometry.ts';

const strict = { additionalProperties: false } as const;
const Pixel = Type.Integer({ minimum: 0, maximum: 65_535 });
const Level = Type.Integer({ minimum: 0, maximum: 255 });
const Rect = (description: string) =>
  Type.Tuple([Pixel, Pixel, Pixel, Pixel], { description: `${description}: left, top, right, bottom.` });

export type Rect = [number, number, number, number];
export const toRect = ({ left, top, right, bottom }: Box): Rect => [
  Math.round(left),
  Math.round(top),
  Math.round(right),
  Math.round(bottom),
];
export const fromRect = ([left, top, right, bottom]: Rect): Box => ({ left, top, right, bottom });

const GuardSchema = Type.Object(
  {
    box: Rect('The guarded pixels'),
    cell: Type.Integer({ minimum: 1, maximum: 512, description: 'The side of one cell, in pixels.' }),
    range: Type.Tuple([Level, Level], { description: 'The darkest and the lightest cell.' }),
    cells: Type.String({ description: "Each cell's brightness within the range, in 16 levels, deflated, as base64." }),
  },
  { ...strict, description: 'What a line looked like.' },
);
export type Guard = Static<typeof GuardSchema>;

export const HintSchema = Type.Object(
  {
    step: Type.String({ description: "The step's place in the scenario." }),
    for: Type.String({ description: 'A hash of what was looked for, with variables filled in.' }),
    at: Type.Optional(Rect('Where the target was')),
    choice: Type.Optional(Type.Integer({ minimum: 0, description: 'Which of several alternative targets showed.' })),
    guards: Type.Optional(
      Type.Array(GuardSchema, { minItems: 1, description: 'The target, then the labels that it was placed by.' }),
    ),
    part: Type.Optional(Type.Literal(true, { description: 'It was part of a line, so any new whole line may outrank it.' })),
    twins: Type.Optional(Type.Integer({ description: 'How many other places looked like it.' })),
    screen: Type.Optional(Type.Integer({ description: 'A hash of the screen below the status bar.' })),
    sketch: Type.Optional(
      Type.String({ description: 'Which parts of the screen had ink, for diagnosis: one bit a cell, as base64.' }),
    ),
    span: Type.Optional(
      Type.Tuple([Pixel, Pixel, Type.Integer()], {
        description: 'The top, bottom and hash of the rows that the outcome depended on.',
      }),
    ),
    strips: Type.Optional(Type.String({ description: 'The target was absent: a hash of each strip of that screen, as base64.' })),
    dots: Type.Optional(Type.Literal(true, { description: 'What was typed showed as dots, and so is a secret.' })),
    stood: Type.Optional(Type.Literal(true, { description: 'The target was there before the previous input too.' })),
    transition: Type.Optional(Type.Literal(true, { description: 'The previous input changed much of the screen.' })),
    cue: Type.Optional(Rect("Where the previous input's effect showed")),
    waitMs: Type.Optional(
      Type.Integer({ minimum: 0, description: 'How long the app took, rounded up, when that was over half a second.' }),
    ),
    scrolls: Type.Optional(Type.Integer({ minimum: 0, description: 'How many scrolls brought the target into view.' })),
  },
  strict,
);
export type StoredHint = Static<typeof HintSchema>;
export type Hint = Omit<StoredHint, 'step' | 'for'>;

/** One step's view of the compiled file. A `subject` says what is looked for, and is stored only as a hash. */
export interface StepHints {
  readonly replaying: boolean;
  readonly recording: boolean;
  /** A step in a loop may have several. */
  get(subject: string): Hint[];
  /** The rows that the next steps will check, so that one capture can serve them too. */
  upcoming(): Rows[];
  keep(subject: string, hint: Hint): void;
  /** The hints were not enough, and the screen had to be read. */
  missed(reason: string): void;
}

export const NO_HINTS: StepHints = {
  replaying: false,
  recording: false,
  get: () => [],
  upcoming: () => [],
  keep() {},
  missed() {},
};

/** The rows that checking a hint reads. */
export function rowsOf({ guards = [], cue, span }: Hint): Rows[] {
  const rows = [...guards.map(({ box }) => box), ...(cue ? [cue] : [])].map(([, top, , bottom]) => ({ top, bottom }));
  return span ? [...rows, { top: span[0], bottom: span[1] }] : rows;
}
