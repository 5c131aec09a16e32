import type { Frame } from '../core/driver.ts';
import { MirroirError } from '../core/errors.ts';
import { type Box, centerOf, contains, overlaps, type Size, sameSize, toFraction } from '../core/geometry.ts';
import { fromRect } from '../core/hints.ts';
import type { Picture } from '../core/picture.ts';
import { MASK } from '../core/secrets.ts';
import type { Reaction } from '../device/reaction.ts';
import { matchesOf } from '../device/resolve.ts';
import type { Scope } from '../device/session.ts';
import { restingScreen } from '../device/settle.ts';
import { showingSecrets } from '../device/snapshot.ts';
import type { Target } from '../device/target.ts';
import { targetAt } from '../recorder/target-at.ts';
import { Changes, isCaret } from '../vision/changes.ts';
import { blackOut } from '../vision/draw.ts';
import { bodyOf } from '../vision/pixels.ts';
import { type Place, placeOf } from './look.ts';

/** A line of text, in the picture's pixels. Its id holds until the screen changes. */
export interface Element extends Place {
  id: string;
}

/** One look at the screen, safe to pass on: secrets are masked in its text and blacked out in its picture. */
export interface Sight extends Size {
  /** The same object for as long as the screen is the same. */
  picture: Picture;
  /** Empty when the text was not asked for. */
  elements: Element[];
  /** Whether it differs from the look before by more than a clock, a caret or a spinner. */
  changed: boolean;
}

interface Seen {
  frame: Frame;
  /** How many secrets were known. */
  secrets: number;
  picture: Picture;
  elements?: Element[];
  /** Those of an earlier frame that differed in nothing that matters. */
  inherited?: Element[];
}

/** Looks at one device for a caller who acts on what it is shown. An unchanged screen is not read again. */
export class Eyes {
  #seen: Seen | undefined;
  /** The last input before that look. */
  #input: Reaction | undefined;
  #nextId = 1;

  /** The lines of the last look that read any. */
  get elements(): Element[] {
    return this.#seen?.elements ?? this.#seen?.inherited ?? [];
  }

  /** The lines of the last look that lie in the row of a touched place, or just above it. */
  labelsBy({ top, bottom }: Box): string[] {
    const reach = 2.5 * (bottom - top);
    return this.elements.filter(({ y }) => y > top - reach && y < bottom + reach / 4).map(({ text }) => text);
  }

  async look(scope: Scope, { ocr = true } = {}): Promise<Sight> {
    const { session, progress } = scope;
    const { secrets, screen } = session;
    const frame = await restingScreen(scope);
    const last = this.#seen;
    const changes = last && sameSize(last.frame, frame) ? new Changes(last.frame, frame) : undefined;
    const same = last?.frame.data === frame.data || changes?.isEmpty === true;
    // Typing stirs one place again and again, as a spinner does.
    const restless = session.reaction === this.#input ? screen.restless() : [];
    this.#input = session.reaction;
    const matters = (region: Box) =>
      region.bottom > bodyOf(frame).top && !isCaret(region, frame) && !restless.some((place) => overlaps(place, region));
    const changed = !same && (changes?.regions.some(matters) ?? true);

    const seen: Seen =
      last && same && last.secrets === secrets.size
        ? last
        : { frame, secrets: secrets.size, picture: frame, inherited: changed ? undefined : this.elements };
    if (!seen.elements && (ocr || secrets.size)) {
      const lines = await session.read(progress, seen.frame);
      const hidden = showingSecrets(secrets, lines);
      seen.picture = blackOut(
        seen.frame,
        hidden.map(({ box }) => box),
      );
      seen.elements = lines.map((line) => {
        const place = placeOf(hidden.includes(line) ? { ...line, text: MASK } : line);
        const earlier = seen.inherited?.find(({ text, box }) => text === place.text && contains(fromRect(box), place));
        return { id: earlier?.id ?? `e${this.#nextId++}`, ...place };
      });
    }
    this.#seen = seen;
    return { width: frame.width, height: frame.height, picture: seen.picture, elements: (ocr && seen.elements) || [], changed };
  }

  /** Every match of each target on the screen as it is now, best first. A line that shows a secret matches nothing. */
  async find(scope: Scope, targets: Target[]): Promise<Size & { matches: Place[][] }> {
    const { width, height } = await this.look(scope, { ocr: false });
    const hidden = scope.session.secrets.size ? this.elements.filter(({ text }) => text === MASK) : [];
    const matches: Place[][] = [];
    for (const target of targets) {
      const places = (await matchesOf(scope, this.#seen!.frame, target, {})).map(placeOf);
      matches.push(places.filter((place) => !hidden.some(({ box }) => contains(fromRect(box), place))));
    }
    return { width, height, matches };
  }

  /** The plainest target that a touch on this element would go by. Throws once the screen has changed. */
  async targetOf(scope: Scope, id: string): Promise<Target> {
    const element = (await this.look(scope)).elements.find((each) => each.id === id);
    if (!element) {
      const wasGiven = /^e[1-9]\d*$/.test(id) && Number(id.slice(1)) < this.#nextId;
      throw new MirroirError(
        wasGiven ? 'step_failed' : 'bad_input',
        wasGiven ? `The screen has changed since ${id} was read` : `There is no element ${id}`,
        { hint: 'Use an id from the newest look at the screen.' },
      );
    }
    const { frame } = this.#seen!;
    const line = fromRect(element.box);
    if (scope.session.screen.isCovered(frame, line)) throw new MirroirError('covered', `${id} is behind a dialog or scrim`);
    const { target, box } = await targetAt(scope, frame, toFraction(element, frame), { precise: true });
    const isItsLabel = target.text !== undefined && !target.offset && contains(line, centerOf(box));
    if (isItsLabel && element.text !== MASK) return target;
    return { point: fractionsOf(element, frame) };
  }
}

/** A pixel as the `point` of a target. */
export function fractionsOf(at: { x: number; y: number }, size: Size): number[] {
  const { x, y } = toFraction(at, size);
  if (x >= 0 && x <= 1 && y >= 0 && y <= 1) return [x, y].map((fraction) => Number(fraction.toFixed(4)));
  throw new MirroirError('bad_input', `(${at.x}, ${at.y}) is off the screen, which is ${size.width}x${size.height}`);
}
