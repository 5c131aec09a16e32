import { gainedDots } from '../vision/dots.ts';
import type { Scope } from './session.ts';
import { restingScreen } from './settle.ts';
import { subjectOf } from './target.ts';

/** Whether the text just typed showed as dots. That is how a password field is known when no step named it. */
export async function wasHidden(scope: Scope, text: string): Promise<boolean> {
  const { session, hints } = scope;
  const before = session.reaction?.before;
  if (!before) return false;
  const subject = subjectOf('hidden', [], before);
  let [hint] = hints.get(subject);
  if (!hint) {
    const after = await restingScreen({ ...scope, hints: { ...hints, recording: false } });
    // A PIN's last digit may leave the screen, so earlier frames count too.
    const frames = new Set([after, ...session.screen.samples]);
    hint = { dots: [...frames].some((frame) => gainedDots(before, frame, { typed: text.length })) || undefined };
  }
  hints.keep(subject, hint);
  return hint.dots === true;
}
