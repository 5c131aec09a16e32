import type { Frame } from '../core/driver.ts';
import { type Box, centerOf, contains, grow, heightOf, overlaps, type Point, toPixels } from '../core/geometry.ts';
import { Secrets, soundsSecret } from '../core/secrets.ts';
import { plain } from '../core/text.ts';
import type { Scope } from '../device/session.ts';
import { Changes } from '../vision/changes.ts';
import { gainedDots } from '../vision/dots.ts';
import { gapDown } from '../vision/ocr/boxes.ts';
import { bodyOf, pointSize } from '../vision/pixels.ts';
import type { TextLine } from '../vision/text.ts';
import type { Scene } from './film.ts';
import { gapBetween } from './shapes.ts';
import { tidy } from './wording.ts';

/** In points: how far from its text a field's name stands. */
const CAPTION_REACH = { above: 30, beside: 200 };
const ACTION_KEY = /^(return|enter|go|search|done|next|send|join)$/i;
const BOTTOM_ROW_KEY = /^(\??123|ABC|space|!#1)$/i;

/** The last thing touched, which keys go to. */
export interface Field {
  label: string | undefined;
  /** In pixels. */
  y: number;
}

/** A run of typing, between the scene at its first key and the scene at whatever came next. */
export interface Typing {
  before: Scene;
  after: Scene;
  field: Field | undefined;
}

const read = ({ session, progress }: Scope, frame: Frame) => session.read(progress, frame);

const isSameLine = (a: TextLine, b: TextLine) => a.text === b.text && overlaps(a.box, b.box);

/** Whether the placeholder that stood in this place, or the caption above or before it, names a secret. */
function isSecretPlace(box: Box, earlier: TextLine[], unit: number): boolean {
  return earlier.some((line) => {
    const sameRow = gapDown(line.box, box) < 0;
    const near = gapBetween(line.box, box) <= (sameRow ? CAPTION_REACH.beside : CAPTION_REACH.above) * unit;
    return near && (sameRow ? line.box.left < box.right : line.box.top < box.top) && soundsSecret(line.text);
  });
}

/** Whether keys that were heard one by one went into a password field. `scope` is unset where nothing may be read. */
export async function wasSecret(scope: Scope | undefined, text: string, { before, after, field }: Typing): Promise<boolean> {
  const frames = [...new Set([after.frame, after.next])];
  if (field?.label && soundsSecret(field.label)) return true;
  const dotted = frames.findIndex((frame) => gainedDots(before.frame, frame, { above: after.keyboardTop }));
  if (dotted === 0) return true;
  // With no reading to go by, only a picture of the text in its field clears it.
  if (!scope) return dotted > 0 || after.frame === before.frame;

  const earlier = await read(scope, before.frame);
  const typed = new Secrets();
  typed.add(plain(text));
  // A frame may be some keys behind, and a narrow field shows only the end.
  const isEcho = (shown: string) => typed.showsIn(shown) || (shown.length >= 3 && plain(text).includes(shown));
  for (const frame of frames) {
    const echo = (await read(scope, frame)).find(
      (line) => isEcho(plain(line.text)) && !earlier.some((old) => isSameLine(old, line)),
    );
    // Dots that came later may be the next field's, but only the text itself can show that.
    if (echo && (dotted < 0 || typed.showsIn(plain(echo.text)))) return isSecretPlace(echo.box, earlier, pointSize(frame));
  }
  return dotted > 0 || earlier.some((line) => soundsSecret(line.text));
}

export type SoftKey = 'text' | 'erase' | 'return' | 'hide';

/** What a tap on the soft keyboard was for. Keyboards agree on where they put these keys, if on little else. */
export async function softKeyAt(scope: Scope | undefined, { frame, keyboardTop = 0 }: Scene, at: Point): Promise<SoftKey> {
  const point = toPixels(at, frame);
  const height = frame.height - keyboardTop;
  const depth = (point.y - keyboardTop) / height;
  if (at.x > 0.72 ? depth < 0.4 : at.x > 0.35 || depth < 0.82) return 'text';
  const lowerKeys = { left: 0, top: keyboardTop + 0.4 * height, right: frame.width, bottom: frame.height };
  const keys = scope ? await scope.session.read(scope.progress, frame, [lowerKeys]) : [];
  const reach = height / 11;
  const wordsOf = ({ text }: TextLine) => text.split(' ');
  const isTouched = ({ box }: TextLine) => contains(grow(box, reach), point);
  if (at.x > 0.72 && keys.some((key) => isTouched(key) && ACTION_KEY.test(wordsOf(key).at(-1)!))) return 'return';
  const marked = keys.findLast((key) => wordsOf(key).some((word) => BOTTOM_ROW_KEY.test(word)));
  const bottomRow = marked ? centerOf(marked.box).y : keyboardTop + 0.79 * height;
  // Beneath the keys lies the navigation bar, whose Back button puts them away.
  if (point.y > bottomRow + 1.2 * reach) return at.x <= 0.35 ? 'hide' : 'text';
  if (at.x < 0.85) return 'text';
  return point.y > bottomRow - reach ? 'return' : 'erase';
}

export interface FieldReading {
  /** What was added to the field, where that could be read. */
  text: string | undefined;
  secret: boolean;
  /** Some of what the field held was erased, so `text` is all that it holds now. */
  replaced: boolean;
}

/** What a run of touches on the soft keyboard did, by what the field then shows. Undefined when it did nothing. */
export async function readField(
  scope: Scope | undefined,
  { before, after, field }: Typing,
  keys: { count: number; erased: boolean },
): Promise<FieldReading | undefined> {
  const { frame } = after;
  const floor = before.keyboardTop ?? frame.height;
  const isAbove = ({ top, bottom }: Box) => bottom > bodyOf(frame).top && top < floor;
  const changes = new Changes(before.frame, frame);
  const named = Boolean(field?.label && soundsSecret(field.label));
  if (gainedDots(before.frame, frame, { above: floor })) return { text: undefined, secret: true, replaced: false };
  if (!scope) return { text: undefined, secret: false, replaced: false };

  const [earlier, now] = [await read(scope, before.frame), await read(scope, frame)];
  // The keyboard may have pushed the field up since it was touched.
  const moved = earlier.find(({ text }) => tidy(text) === field?.label);
  const fieldY = moved ? centerOf(moved.box).y : Math.min(field?.y ?? 0, floor);
  const unit = pointSize(frame);
  const readings = now
    .filter((line) => isAbove(line.box) && plain(line.text) && !earlier.some((old) => isSameLine(old, line)))
    .map(({ text: shown, box }) => {
      const text = tidy(shown);
      const old = earlier.find((line) => overlaps(line.box, box));
      // A placeholder is redrawn even by text that starts as it does.
      const kept = old && text.startsWith(tidy(old.text)) && !changes.touches(grow(old.box, -3 * unit, -heightOf(old.box) / 4));
      const added = kept ? text.slice(tidy(old.text).length) : text;
      const misfit =
        Math.abs(added.length - keys.count) / (keys.count + 1) + (6 * Math.abs(centerOf(box).y - fieldY)) / frame.height;
      const secret = named || isSecretPlace(box, earlier, unit);
      // Erasing alone can only shorten the text: anything else is the placeholder, come back.
      const emptied = !keys.count && !old?.text.includes(text);
      return { text: emptied ? '' : added, secret, replaced: Boolean(old) && !kept && keys.erased, misfit };
    })
    .sort((a, b) => a.misfit - b.misfit);
  const [best] = readings;
  if (best) return best;
  if (named) return { text: undefined, secret: true, replaced: false };
  if (keys.erased && changes.regions.some(isAbove)) return { text: '', secret: false, replaced: true };
  return keys.count > 1 ? { text: undefined, secret: false, replaced: false } : undefined;
}
