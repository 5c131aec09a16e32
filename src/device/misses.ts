import type { Frame } from '../core/driver.ts';
import { MirroirError } from '../core/errors.ts';
import { nearest } from '../core/suggest.ts';
import { duration, quoted } from '../core/text.ts';
import { isBlank } from '../vision/pixels.ts';
import type { Scope } from './session.ts';
import { labelsOf, type Target } from './target.ts';

const NEAREST = 5;

export const blankScreen = (wanted?: string): MirroirError =>
  new MirroirError('blank_screen', wanted ? `The screen is blank, so ${wanted} cannot be judged` : 'The screen is blank', {
    hint: 'The screen may be off, or the app may have failed to draw or may forbid screenshots.',
    evidence: { wanted },
  });

/** The error for a wait that ran out. A miss lists the texts that are most like the label. */
export async function explainMiss(
  { session, progress }: Scope,
  frame: Frame,
  target: Target,
  miss: MirroirError,
  waitedMs?: number,
) {
  if (miss.code !== 'not_found') return miss;
  if (isBlank(frame)) return blankScreen(miss.evidence.wanted);
  const texts = (await session.read(progress, frame)).map(({ text }) => session.secrets.maskRead(text));
  const near = nearest(labelsOf(target)[0] ?? '', texts, NEAREST);
  return new MirroirError('not_found', waitedMs ? `${miss.message} after ${duration(waitedMs)}` : miss.message, {
    hint: near.length ? `Nearest on the screen: ${near.map(quoted).join(', ')}.` : 'No text could be read on the screen.',
    evidence: miss.evidence,
  });
}
