import type { Frame } from '../core/driver.ts';
import { MirroirError } from '../core/errors.ts';
import { moved } from '../core/geometry.ts';
import { fromRect } from '../core/hints.ts';
import { keepAbsence, toRead } from './absence.ts';
import { hintOf, isSecret, shiftOf, spanHolds } from './hinting.ts';
import type { Found } from './live-search.ts';
import { resolve } from './resolve.ts';
import type { Scope } from './session.ts';
import { type Purpose, relationsOf, subjectOf, type Target } from './target.ts';

/** Whether the target is in this one frame. Replay goes by a guard for presence, and reads only what differs for absence. */
export async function judge(scope: Scope, frame: Frame, target: Target, purpose: Purpose): Promise<Found | undefined> {
  const { session, hints } = scope;
  const hinted = !isSecret(scope, target);
  const subject = subjectOf(`is ${purpose}`, [target], frame);
  const known = hinted ? hints.get(subject) : [];
  for (const hint of known) {
    const shift = shiftOf(hint, frame, session.drift);
    if (!shift || !hint.at || !spanHolds(hint, frame)) continue;
    hints.keep(subject, hint);
    return { choice: 0, box: moved(fromRect(hint.at), shift), frame };
  }

  const regions = toRead(known, frame);
  // A relation, an index or a scrim depends on more of the screen than the label's own line.
  const local = purpose === 'see' && target.index === undefined && !relationsOf(target).length;
  const outcome =
    regions?.length === 0 ? undefined : await resolve(scope, frame, target, { purpose, regions: local ? regions : undefined });
  if (outcome instanceof MirroirError && outcome.code === 'ambiguous') throw outcome;
  const resolved = outcome instanceof MirroirError ? undefined : outcome;

  if (hinted && hints.replaying && (resolved || !regions)) hints.missed('the screen is not one that was compiled');
  if (hinted && hints.recording) {
    const hint = resolved && hintOf(scope, frame, target, 'see', resolved);
    if (hint) hints.keep(subject, hint);
    if (!resolved) await keepAbsence(scope, subject, frame);
  }
  return resolved && { choice: 0, box: resolved.match.box, frame, resolved };
}
