import { randomUUID } from 'node:crypto';
import { stepsText } from '../app/drafts.ts';
import { hasCode, toMirroirError } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import { counted, quoted } from '../core/text.ts';
import type { Request } from './protocol.ts';
import type { Desk, Studio } from './studio.ts';

/** Has a model reach a goal, with the page to ask before a destructive step. Gives the path that worked, as YAML. */
export async function pursueGoal(
  progress: Progress,
  studio: Studio,
  { handset, journal }: Desk,
  { goal, model }: Request<'goal'>,
): Promise<string> {
  const { checkGoal, runGoal } = await import('../app/goal.ts');
  let asked = '';
  const withdraw = () => studio.questions.delete(asked) && studio.tellState();
  // Each question has an id of its own, so that a second click cannot allow the next step too.
  const confirm = (text: string) =>
    new Promise<boolean>((answer) => {
      asked = randomUUID();
      studio.questions.set(asked, { text, answer });
      studio.tellState();
    }).finally(withdraw);
  const options = { goal, model, confirm, say: (message: string) => studio.audience.log(message, { device: handset.name }) };
  checkGoal(handset.owner.workspace, options);

  // The goal's own words may hold a password that is not yet known for one.
  journal.begin(`Working towards the goal with ${model}`);
  try {
    const { label, path } = await runGoal(progress, handset, options);
    journal.end('passed', `Reached the goal in ${counted(path.length, 'step')}`, `${quoted(label)} is on the screen.`);
    return path.length ? stepsText(handset.history.written({ only: path }).steps) : '';
  } catch (cause) {
    const error = toMirroirError(cause);
    if (hasCode(error, 'interrupted')) journal.end('skipped', 'The goal was stopped');
    else journal.end('failed', 'The goal was not reached', error.message);
    return '';
  } finally {
    withdraw();
  }
}
