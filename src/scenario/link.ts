import { mayBeSecret, type Secrets, soundsSecret } from '../core/secrets.ts';
import { didYouMean } from '../core/suggest.ts';
import type { Step } from '../steps/definition.ts';
import { labelsFor, listsOf, planOf, targetsOf } from '../steps/inspect.ts';
import type { Problem } from './problems.ts';

/** A field that a key led to has no known label, so what goes into it is judged by its look. */
const mayBePassword = (text: string): boolean => text.length >= 6 && mayBeSecret(text);

/** Works out what steps mean to each other: who fills each `{name}`, and what is typed into a password field. */
export function linkSteps(steps: Step[], { secrets, hasModel }: { secrets: Secrets; hasModel?: boolean }): Problem[] {
  const remembers = steps.some((step) => planOf(step).fills);
  const problems: Problem[] = [];
  const filled = new Set<string>();
  let prose: Step[] = [];
  let field: 'plain' | 'secret' | 'next' = 'plain';

  for (const step of steps) {
    if (!remembers) step.templates = [];
    for (const part of step.templates.flatMap(({ parts }) => parts)) {
      if (typeof part === 'string' || filled.has(part.name)) continue;
      if (hasModel && prose.length) {
        for (const asker of prose) asker.asks = [...new Set([...(asker.asks ?? []), part.name])];
        continue;
      }
      const hint = prose.length
        ? 'Pass --model, or use remember: { as, pattern }.'
        : (didYouMean(part.name, filled) ?? `Add remember: { as: ${part.name}, … } before it.`);
      problems.push({ ...step.location, message: `Nothing fills {${part.name}}`, hint, atRunTime: true });
    }

    const { fills, types, leavesField } = planOf(step);
    if (fills === true) prose = [...prose, step];
    else if (fills) filled.add(fills);
    const typed = typeof types === 'string' && !step.templates.length ? types : '';
    if (field === 'secret' || (field === 'next' && mayBePassword(typed))) secrets.add(typed);
    if (leavesField) field = 'next';
    if (!targetsOf(step).length || listsOf(step).length) continue;
    const named = labelsFor(step).some((label) => soundsSecret(String(label)));
    if (step.definition.effect !== 'read') field = named ? 'secret' : 'plain';
    // A prompt that is waited for takes the focus by itself.
    else if (named && field === 'plain') field = 'next';
  }
  return problems;
}
