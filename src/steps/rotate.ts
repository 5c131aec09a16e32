import { ORIENTATIONS } from '../core/driver.ts';
import { defineStep } from './definition.ts';
import { Choice, fields } from './fields.ts';

export const rotate = defineStep({
  name: 'rotate',
  summary: 'Turn the screen.',
  args: fields({ orientation: Choice(ORIENTATIONS, 'Which way.') }, { bare: 'orientation' }),
  effect: 'input',
  needs: ['rotate'],
  examples: ['rotate: landscape'],
  run: ({ device }, { orientation }) => device.perform((progress) => device.can('rotate')(progress, orientation)),
});
