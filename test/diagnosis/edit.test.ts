import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { ScenarioText } from '../../src/diagnosis/edit.ts';

function placeOf(text, word, from = 0) {
  const lines = text.slice(0, text.indexOf(word, from)).split('\n');
  return { line: lines.length, column: lines.at(-1).length + 1 };
}

/** Applies a diff as `patch` does, checking each hunk's line numbers and removed lines. */
function apply(text, diff) {
  const lines = text.split('\n');
  for (const hunk of diff.split(/^@@ /m).slice(1)) {
    const [, start] = /\+(\d+)/.exec(hunk);
    const marked = (sign) => hunk.split('\n').flatMap((line, i) => (i && line.startsWith(sign) ? line.slice(1) : []));
    expect(lines.splice(start - 1, marked('-').length, ...marked('+'))).toEqual(marked('-'));
  }
  return lines.join('\n');
}

function edited(text, edit, others = []) {
  const diff = new ScenarioText(text).diff('a.yaml', edit, placeOf(text, 'tap'), 'Go', others);
  return diff && apply(text, diff);
}

const later = { insert: 'tap', keys: { text: 'Later', optional: 'true' } };
const scroll = { insert: 'scroll_to', sameTarget: true };

test.each([
  ['steps:\n  - tap: Go # why\n', { relabel: 'Next' }, 'steps:\n  - tap: Next # why\n'],
  ['steps:\r\n  - tap: "Go"\r\n', { relabel: 'A: b' }, 'steps:\r\n  - tap: "A: b"\r\n'],
  ['steps:\n- tap:\n    text: Go\n    index: 1\n- home', { relabel: 'No' }, 'steps:\n- tap:\n    text: No\n    index: 1\n- home'],
  ['steps:\n  - tap: Go # why', { set: { index: 1 } }, 'steps:\n  - tap: { text: Go, index: 1 } # why'],
  [
    'steps:\n- tap:\n    text: Go\n    timeout: 2\n- home\n',
    { set: { timeout: 30 } },
    'steps:\n- tap: { text: Go, timeout: 30 }\n- home\n',
  ],
  ['steps:\r\n  - tap: Go\r\n', later, 'steps:\r\n  - tap: { text: Later, optional: true }\r\n  - tap: Go\r\n'],
  ['steps: [home, { tap: Go }]\n', { insert: 'hide_keyboard' }, 'steps: [home, hide_keyboard, { tap: Go }]\n'],
  ['steps: [{ tap: Go }]\n', scroll, 'steps: [{ scroll_to: Go }, { tap: Go }]\n'],
  ['steps:\n- tap: { text: "${A}", timeout: 2 }\n', scroll, 'steps:\n- scroll_to: "${A}"\n- tap: { text: "${A}", timeout: 2 }\n'],
  ['steps:\n  - tap: ${LABEL}\n', { relabel: 'Next' }, undefined],
  ['steps:\n  - tap: Go\n', { relabel: '${HOME}' }, undefined],
])('%j with %j', (text, edit, expected) => {
  expect(edited(text, edit)).toBe(expected);
});

test('a new label goes to the later steps that share it', () => {
  const text = 'steps:\n  - tap: Go\n  - type: Go\n  - wait_for: Go\n';
  expect(edited(text, { relabel: 'Next' }, [placeOf(text, 'tap'), placeOf(text, 'wait_for')])).toBe(
    'steps:\n  - tap: Next\n  - type: Go\n  - wait_for: Next\n',
  );
});

test('any text from a screen stays one value', () => {
  const label = fc.string({ minLength: 1, unit: fc.constantFrom(...'a1 #:,-[]}"\'\\&*!|>é\n') });
  const layout = fc.constantFrom('steps:\n  - tap: Go\n', 'steps: [{ tap: Go }]');
  const stays = (text, relabel) => parse(edited(text, { relabel }), { schema: 'failsafe' }).steps[0].tap === relabel;
  fc.assert(fc.property(layout, label, stays), { seed: 1, numRuns: 300 });
});
