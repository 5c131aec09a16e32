import { Type } from '@sinclair/typebox';
import { defineStep } from './definition.ts';
import { Fractions, fields, GestureSeconds } from './fields.ts';

export const draw = defineStep({
  name: 'draw',
  summary: 'Draw a path in one stroke, as for a signature or an unlock pattern.',
  args: fields(
    {
      path: Type.Array(Fractions('A point, as [x, y] fractions of the screen from 0 to 1.'), {
        minItems: 2,
        maxItems: 1000,
        description: 'The points, as [x, y] fractions of the screen.',
      }),
      duration: Type.Optional(GestureSeconds('How long it takes (0.15 for each point, at most 3)')),
    },
    { bareList: 'path' },
  ),
  effect: 'input',
  examples: ['draw: [[0.2, 0.6], [0.5, 0.7], [0.8, 0.5]]'],
  run: ({ device }, { path, duration = Math.min(3, 0.15 * path.length) }) =>
    device.touch({ kind: 'draw', points: path.map(([x = 0, y = 0]) => ({ x, y })), ms: duration * 1000 }),
});
