import type { Frame } from '../core/driver.ts';
import { MirroirError } from '../core/errors.ts';
import { type Box, clip, contains, grow, overlaps, type Point, type Size, toPixels } from '../core/geometry.ts';
import { NO_HINTS } from '../core/hints.ts';
import type { Picture } from '../core/picture.ts';
import type { Progress } from '../core/progress.ts';
import { MASK } from '../core/secrets.ts';
import type { Scope, Session } from '../device/session.ts';
import { showingSecrets } from '../device/snapshot.ts';
import { labelsOf } from '../device/target.ts';
import { escaped, withSavedImage } from '../recorder/scribe.ts';
import { type Choice, imageTarget, pointTarget, targetAt } from '../recorder/target-at.ts';
import { stepsText } from '../scenario/write.ts';
import { blackOut, outline } from '../vision/draw.ts';
import { pointSize } from '../vision/pixels.ts';
import type { TextLine, TextReader } from '../vision/text.ts';

/** A frame that a person has frozen for an agent. Boxes are in its pixels, and it shows no secret. */
export interface MarkedFrame {
  device: string;
  picture: Picture;
  lines: TextLine[];
  regions: Box[];
  note: string;
}

export const withRegionsDrawn = ({ picture, regions }: MarkedFrame): Picture => outline(picture, regions);

/** The whole pixels of a box that is given in screen fractions. */
export const pixelsOf = ({ left, top, right, bottom }: Box, size: Size): Box =>
  clip({ left: left * size.width, top: top * size.height, right: right * size.width, bottom: bottom * size.height }, size);

/** What OCR reads on a frame, and the frame itself, with secrets taken out of both. */
export async function readSafely(progress: Progress, session: Session, frame: Frame, reader: TextReader = session.reader) {
  const read = await reader.read(progress, frame, { locale: session.locale });
  const secret = showingSecrets(session.secrets, read);
  const hidden = secret.map(({ box }) => box);
  const lines = read.map((line): TextLine => ({ text: secret.includes(line) ? MASK : line.text, box: line.box }));
  return { lines, hidden, picture: blackOut(frame, hidden) };
}

const scopeOf = (progress: Progress, session: Session): Scope => ({ session, progress, hints: NO_HINTS, timeoutMs: 0 });

/** The text at a place, in screen fractions, and the simplest target that selects it. */
export async function inspectPoint(progress: Progress, session: Session, frame: Frame, at: Point) {
  const { lines, hidden } = await readSafely(progress, session, frame);
  const point = toPixels(at, frame);
  const read = lines.find(({ box }) => contains(grow(box, 4 * pointSize(frame)), point))?.text;
  const choice = await targetAt(scopeOf(progress, session), frame, at);
  const tells =
    hidden.some((box) => overlaps(box, choice.box)) || labelsOf(choice.target).some((label) => session.secrets.showsIn(label));
  return { read, choice: tells ? { target: pointTarget(at), box: choice.box } : choice };
}

/** An `image` target for a box, in screen fractions, once the matcher has found that very box by it. */
export async function inspectBox(progress: Progress, session: Session, frame: Frame, region: Box): Promise<Choice> {
  const box = pixelsOf(region, frame);
  const { lines, hidden } = await readSafely(progress, session, frame);
  if (hidden.some((each) => overlaps(each, box))) throw new MirroirError('forbidden', 'That box shows a secret');
  const labels = lines.filter(({ text }) => text !== MASK);
  const isEmpty = box.right <= box.left || box.bottom <= box.top;
  const choice = isEmpty ? undefined : await imageTarget(scopeOf(progress, session), frame, box, labels);
  if (choice) return choice;
  throw new MirroirError('bad_input', 'That box cannot be told from the rest of the screen', {
    hint: 'Draw it around a whole icon, with a little margin.',
  });
}

/** A step on that target as YAML. With `folders`, an icon's picture is saved; without, it only gets a name. */
export async function stepOn(type: string, choice: Choice, folders?: { scenario: string; images: string }): Promise<string> {
  const target = folders
    ? await withSavedImage(choice, folders.images)
    : { ...choice.target, ...(choice.png && { image: 'images/icon.png' }) };
  // Only a touch has a place to land.
  const args = { ...target, ...(type !== 'tap' && { offset: undefined }) };
  return stepsText([escaped({ type, args })], folders?.scenario);
}
