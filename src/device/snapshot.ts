import type { Frame } from '../core/driver.ts';
import type { Picture } from '../core/picture.ts';
import type { Secrets } from '../core/secrets.ts';
import { blackOut } from '../vision/draw.ts';
import type { TextLine } from '../vision/text.ts';
import { keepAbsence, toRead } from './absence.ts';
import type { Scope } from './session.ts';
import { subjectOf } from './target.ts';

/** The lines that show a secret. */
export function showingSecrets(secrets: Secrets, lines: TextLine[]): TextLine[] {
  // A long secret wraps, and its halves may be too short to know alone.
  return lines.filter(({ text }, i) => {
    const wrapsWith = (other: string | undefined, joined: string) =>
      other !== undefined && !secrets.showsIn(other) && secrets.showsIn(joined);
    const [above, below] = [lines[i - 1]?.text, lines[i + 1]?.text];
    return secrets.showsIn(text) || wrapsWith(above, above + text) || wrapsWith(below, text + below);
  });
}

/** The frame with every line that shows a secret painted over. Any picture that leaves the process goes through here. */
export async function withoutSecrets({ session, progress, hints }: Omit<Scope, 'timeoutMs'>, frame: Frame): Promise<Picture> {
  const { secrets } = session;
  if (!secrets.size) return frame;
  const subject = subjectOf('secrets', [], frame);
  const regions = toRead(hints.get(subject), frame);
  const lines = regions?.length === 0 ? [] : await session.read(progress, frame, regions);
  const shown = showingSecrets(secrets, lines);
  if (hints.recording && !shown.length) await keepAbsence({ session, progress, hints }, subject, frame);
  return blackOut(
    frame,
    shown.map(({ box }) => box),
  );
}
