import type { Frame } from '../core/driver.ts';
import type { Box } from '../core/geometry.ts';
import type { Hint } from '../core/hints.ts';
import { Changes, isCaret } from '../vision/changes.ts';
import { hashStrips, unknownStrips } from '../vision/fingerprint.ts';
import type { Scope } from './session.ts';

/** A caret changes state within this time. */
const BLINK_MS = 650;

/** What must be read to know that something is absent, given the screens that it was absent from: undefined means all. */
export function toRead(hints: Hint[], frame: Frame): Box[] | undefined {
  const known = hints.flatMap(({ strips }) => strips ?? []);
  return known.length ? unknownStrips(frame, known) : undefined;
}

/** Keeps this frame as one that the subject is absent from, and its twin with the caret's other state. */
export async function keepAbsence(
  { session, progress, hints }: Omit<Scope, 'timeoutMs'>,
  subject: string,
  frame: Frame,
): Promise<void> {
  const strips = new Set([hashStrips(frame)]);
  const replayed = hints.get(subject).flatMap((hint) => hint.strips ?? []);
  if (replayed.some((each) => strips.has(each))) for (const each of replayed) strips.add(each);
  else if (session.hasTyped) {
    for (const until = progress.now() + BLINK_MS; strips.size === 1 && progress.now() < until; ) {
      await session.screen.pause(progress);
      const later = await session.screen.look(progress, { fresh: true });
      const [region, other] = new Changes(frame, later).regions;
      if (other || (region && !isCaret(region, frame))) break;
      if (region) strips.add(hashStrips(later));
    }
  }
  for (const each of [...strips].sort()) hints.keep(subject, { strips: each });
}
