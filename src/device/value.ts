import type { Frame } from '../core/driver.ts';
import { MirroirError } from '../core/errors.ts';
import { centerOf, contains } from '../core/geometry.ts';
import { quoted } from '../core/text.ts';
import type { TextLine } from '../vision/text.ts';
import { explainMiss } from './misses.ts';
import { NotYet, poll } from './poll.ts';
import { nearestBy } from './relations.ts';
import { matchesOf } from './resolve.ts';
import type { Scope } from './session.ts';
import { settledScreen } from './settle.ts';
import { describeTarget } from './target.ts';

export interface ValuePlace {
  pattern?: string;
  right_of?: string;
  below?: string;
}

/** Waits for a value on the settled screen. Two different values that fit are an error, never a guess. */
export function readValue(scope: Scope, place: ValuePlace): Promise<string> {
  const target = { regex: place.pattern ?? '.+', right_of: place.right_of, below: place.below };
  const wanted = place.pattern ? describeTarget(target) : describeTarget(target).replace('/.+/', 'a value');
  return poll(scope, scope.timeoutMs, async () => {
    const frame = await settledScreen(scope, wanted);
    const values = [...new Set(await valuesIn(scope, frame, place))];
    if (values[0] !== undefined && values.length === 1) return values[0];
    const evidence = { wanted };
    const listed = values.map((value) => quoted(scope.session.secrets.maskRead(value))).join(', ');
    const miss = values.length
      ? new MirroirError('ambiguous', `${wanted} fits several values: ${listed}`, {
          evidence,
          hint: 'Narrow the pattern, or add right_of or below.',
        })
      : new MirroirError('not_found', `${wanted} is not on the screen`, { evidence });
    return new NotYet(miss.message, { error: () => explainMiss(scope, frame, target, miss, scope.timeoutMs), retryMs: 200 });
  });
}

async function valuesIn(scope: Scope, frame: Frame, { pattern, right_of, below }: ValuePlace): Promise<string[]> {
  const label = right_of ?? below;
  const matches = pattern === undefined ? [] : await matchesOf(scope, frame, { regex: pattern }, {});
  const values: TextLine[] =
    pattern === undefined
      ? await scope.session.read(scope.progress, frame)
      : matches.map(({ groups, text, box }) => ({ text: groups?.[0] ?? text, box }));
  if (label === undefined) return values.map(({ text }) => text);

  return (await matchesOf(scope, frame, { text: label }, { want: 'best' })).flatMap((anchor) => {
    // The value may share the label's line, as in "Code: 4821".
    const rest = anchor.line.text.slice(anchor.line.text.indexOf(anchor.text) + anchor.text.length).replace(/^[\s:：]+/, '');
    const others = values.filter(({ box }) => !contains(box, centerOf(anchor.box)));
    const beside = nearestBy(others, right_of === undefined ? 'below' : 'right_of', anchor.box).map(({ text }) => text);
    // Plain words after the label are more of the label when something else stands beside it, as in "Order number".
    const isValue = rest && (!beside.length || /\d/.test(rest) || /[:：]/.test(anchor.line.text));
    return right_of !== undefined && pattern === undefined && isValue ? [rest] : beside;
  });
}
