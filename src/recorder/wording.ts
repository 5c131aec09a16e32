import type { Frame } from '../core/driver.ts';
import { MirroirError } from '../core/errors.ts';
import { type Box, centerOf, heightOf } from '../core/geometry.ts';
import { plain } from '../core/text.ts';
import { keyboardTopIn } from '../device/rank.ts';
import { resolve } from '../device/resolve.ts';
import type { Scope } from '../device/session.ts';
import { coverOf } from '../vision/layers.ts';
import { bodyOf } from '../vision/pixels.ts';
import type { TextLine } from '../vision/text.ts';
import { type Scene, wasAtRest } from './film.ts';

const DAYS = '(mon|tues|wednes|thurs|fri|satur|sun|to|yester)day|tomorrow|just now|good (morning|afternoon|evening|night)';
const MONTHS = 'jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec';
const PASSING = new RegExp(
  String.raw`\d:\d\d|\d[%°]|\d+[/.-]\d+[/.-]\d+|\b(${DAYS}|ago|loading|please wait)\b|\b(${MONTHS})\w*\.? \d|\d (${MONTHS})`,
  'i',
);
/** On too many screens to mark one. */
const COMMONPLACE = /^(back|cancel|done|close|edit|next|save|search|menu)$/i;
const LONGEST_LANDMARK = 40;
const MOST_TRIES = 4;

/** Whether the text will read otherwise at another time: a clock, a date, a charge. */
export const isPassing = (text: string): boolean => PASSING.test(text);

/** A line without the chevrons, bullets and magnifying glass that OCR reads at its ends. */
export const tidy = (text: string): string => text.replace(/^(?:[<>‹›〈〉•·●|Q]\s+|[<‹〈•·●])+|\s*[>›〉|]+$/gu, '').trim();

/** A capital I and a small l look alike, and hardly a word starts with l and a consonant. */
export const respelt = (text: string): string => text.replace(/(?<![\p{L}\p{N}] ?)l(?=[cdfgmnprst]\p{Ll})/gu, 'I');

/** Whether OCR has read words here, and not made a letter of an icon. */
const isWording = (text: string): boolean => plain(text).length > 1 || /^\d$/.test(text);

/** Where the keys begin, in pixels; the foot of the screen when there are none. */
const floorOf = ({ frame, keyboardTop }: Scene, lines: TextLine[]): number => keyboardTop ?? keyboardTopIn(lines) ?? frame.height;

/** The lines that may be written into a scenario to be looked for. */
export async function labelsIn({ session, progress }: Scope, frame: Frame): Promise<TextLine[]> {
  return (await session.read(progress, frame))
    .map(({ text, box }) => ({ text: tidy(text), box }))
    .filter(({ text }) => isWording(text) && !session.secrets.showsIn(text));
}

export interface LandmarkOptions {
  /** When the last input ended. */
  stirredAt: number;
  /** Only text that this frame lacked will do. */
  earlier?: Frame;
  /** A small count will do, for want of better: it may be all that an action changed. */
  counts?: boolean;
}

/** Text that marks this screen and will do so next time too. */
export async function landmarkOf(scope: Scope, scene: Scene, { stirredAt, earlier, counts }: LandmarkOptions) {
  const { frame } = scene;
  const lines = await labelsIn(scope, frame);
  const old = earlier ? (await labelsIn(scope, earlier)).map(({ text }) => plain(text)) : [];
  const body = bodyOf(frame);
  const floor = Math.min(body.bottom, floorOf(scene, lines));
  // Numbers and addresses are the user's data, which changes.
  const data = counts ? /\d{3}|@/ : /[\d@]/;
  // Headings are large and high.
  const worth = ({ text, box }: { text: string; box: Box }) =>
    (heightOf(box) / frame.height) * 20 - centerOf(box).y / frame.height - (/\d/.test(text) || COMMONPLACE.test(text) ? 10 : 0);
  const candidates = lines
    .filter(({ text, box }) => box.top >= body.top && box.bottom <= floor && text.length <= LONGEST_LANDMARK)
    .filter(({ text }) => /\p{L}{3}|\p{sc=Han}{2}/u.test(text) && !isPassing(text) && !data.test(text))
    .filter(({ text }) => !old.some((line) => line.includes(plain(text))))
    .sort((a, b) => worth(b) - worth(a));
  let tries = 0;
  for (const line of candidates) {
    if (!wasAtRest(scene, line.box, stirredAt) || coverOf(frame, line.box)) continue;
    const text = respelt(line.text);
    const shows = async (picture: Frame) =>
      !((await resolve(scope, picture, { text }, { purpose: 'see', thorough: false })) instanceof MirroirError);
    if ((await shows(frame)) && !(earlier && (await shows(earlier)))) return text;
    if (++tries === MOST_TRIES) break;
  }
  return undefined;
}
