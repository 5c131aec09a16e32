import { expect, test } from 'vitest';
import { withSteps } from '../../../src/studio/page/append.ts';

test.for([
  ['', 'steps:\n  - home\n'],
  ['name: A', 'name: A\nsteps:\n  - home\n'],
  ['steps: []\n', 'steps:\n  - home\n'],
  ['steps:\n- back\n', 'steps:\n- back\n- home\n'],
  ['steps:\n    - tap:\n        text: A\n', 'steps:\n    - tap:\n        text: A\n    - home\n'],
  ['steps:\n  - back\n\n# Tidy up\nafter:\n  - shake\n', 'steps:\n  - back\n  - home\n\n# Tidy up\nafter:\n  - shake\n'],
])('a step joins the end of the steps of %j', ([before, after]) => {
  const { text, line } = withSteps(before, '- home\n');
  expect(text).toBe(after);
  expect(text.split('\n')[line - 1].trim()).toBe('- home');
});
