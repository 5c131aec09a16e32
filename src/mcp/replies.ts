import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { Place } from '../app/look.ts';
import type { Sight } from '../app/sight.ts';
import type { Turn } from '../app/turn.ts';
import { hasCode, toMirroirError } from '../core/errors.ts';
import type { Failure, StepResult } from '../core/events.ts';
import type { Size } from '../core/geometry.ts';
import { scaleOf, shownSize } from './pictures.ts';

const MARKS = { passed: 'ok', failed: 'FAILED', skipped: 'skipped' };
/** A loop may run thousands. */
const NESTED_SHOWN = 20;

export const textResult = (text: string, isError = false): CallToolResult => ({
  content: [{ type: 'text', text }],
  ...(isError && { isError }),
});

export const placeText = ({ x, y, text }: Place, screen: Size): string =>
  `${Math.round(x * scaleOf(screen))},${Math.round(y * scaleOf(screen))} ${text.replace(/\s+/g, ' ')}`;

export function sizeText(screen: Size): string {
  const { width, height } = shownSize(screen);
  return `Screen ${width}x${height}`;
}

export function screenText(sight: Sight, note = ''): string {
  const lines = sight.elements.map((element) => `${element.id} ${placeText(element, sight)}`);
  return [`${sizeText(sight)}${note}${lines.length ? ' (id x,y text):' : ': no text could be read.'}`, ...lines].join('\n');
}

/** `screen` brings the places that a message names to the model's scale. */
export function failureText({ code, message, hint }: Failure, screen?: Size): string {
  const scaled = (value: string) => Math.round(Number(value) * (screen ? scaleOf(screen) : 1));
  const text = message.replace(/ at \((\d+), (\d+)\)/g, (_, x, y) => ` at (${scaled(x)}, ${scaled(y)})`);
  return [`Error (${code}): ${text}`, hint].filter(Boolean).join('\n');
}

/** A line for each step. The message of `failure` is left to be told once, after them. */
export function stepLines(results: StepResult[], failure?: Failure, indent = ''): string[] {
  return results.flatMap(({ status, title, message, healed, steps = [] }) => [
    `${indent}${MARKS[status]} ${title}${message && message !== failure?.message ? `: ${message}` : ''}${healed ? ' (healed)' : ''}`,
    ...stepLines(steps.slice(-NESTED_SHOWN), failure, `${indent}  `),
  ]);
}

/** What was done, then the screen that it led to, which saves the model a call. */
export async function withScreen(turn: Turn, lines: string[], failure?: Failure, { acted = true } = {}): Promise<CallToolResult> {
  const { handset, progress } = turn;
  const said = [...lines, ...(failure ? [failureText(failure, handset.session.screen.last)] : [])];
  const hopeless = ['device_lost', 'interrupted', 'timeout', 'bad_input'].includes(failure?.code ?? '');
  if (!hopeless && handset.owner.guard.permissions.allows('describe_screen')) {
    try {
      const sight = await turn.look();
      said.push(screenText(sight, acted && !failure && !sight.changed ? ', unchanged' : ''));
    } catch (error) {
      progress.signal.throwIfAborted();
      handset.lost ||= hasCode(error, 'device_lost');
      // The action was done, and a model that took this for its failure would do it again.
      const { message } = toMirroirError(error);
      if (message !== failure?.message) said.push(`The screen could not be read: ${message}`);
    }
  }
  return textResult(said.join('\n'), failure !== undefined);
}
