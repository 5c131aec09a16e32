import type { Frame } from '../core/driver.ts';
import { MirroirError } from '../core/errors.ts';
import { type Box, boxOf, centerOf } from '../core/geometry.ts';
import { decodePicture } from '../core/picture.ts';
import { patternOf } from '../core/regex.ts';
import { counted, quoted } from '../core/text.ts';
import type { FindOptions, TextMatch } from '../vision/text.ts';
import { echoAmong, keyboardTopIn, prefer, withoutHeadings } from './rank.ts';
import { inReadingOrder, liesBy, nearestBy } from './relations.ts';
import type { Scope } from './session.ts';
import { describeTarget, type Purpose, relationsOf, type Target } from './target.ts';

const READ_TIMEOUT_MS = 120_000;

export interface Resolved {
  match: TextMatch;
  /** The labels that the target was placed by. */
  anchors: TextMatch[];
  /** It is only the text just typed; what the scenario means may be yet to come. */
  echo: boolean;
}

export interface ResolveOptions extends Pick<FindOptions, 'regions' | 'thorough'> {
  purpose: Purpose;
}

/** Every match of a target's text, regex or image. */
export function matchesOf(
  { session, progress }: Scope,
  frame: Frame,
  target: Target,
  options: FindOptions,
): Promise<TextMatch[]> {
  return progress.within(READ_TIMEOUT_MS, 'Reading the screen', async (scope) => {
    const { text = '', exact, regex, image } = target;
    if (image === undefined)
      return session.reader.find(scope, frame, regex === undefined ? { text, exact } : { regex: patternOf(regex) }, {
        ...options,
        locale: session.locale,
      });
    const [{ findImage }, template] = await Promise.all([import('../vision/image-search.ts'), decodePicture(image)]);
    return (await findImage(scope, frame, template)).map(({ box }) => ({ text: '', box, line: { text: '', box }, whole: true }));
  });
}

/** The one thing in this frame that the target means, or why there is none. */
export async function resolve(
  scope: Scope,
  frame: Frame,
  target: Target,
  { purpose, ...options }: ResolveOptions,
): Promise<Resolved | MirroirError> {
  const { session } = scope;
  const wanted = describeTarget(target);
  const refuse = (code: 'not_found' | 'covered' | 'ambiguous', reason: string, matches: TextMatch[] = [], hint?: string) => {
    const candidates = matches.map(({ line, box }) => ({ text: session.secrets.maskRead(line.text), box }));
    return new MirroirError(code, `${wanted} ${reason}`, { hint, evidence: { wanted, candidates } });
  };
  const inFront = ({ box }: TextMatch) => purpose === 'see' || !session.screen.isCovered(frame, box);
  const relations = relationsOf(target);
  const placed = relations.length > 0 || target.index !== undefined;

  const want = relations.length ? 'all' : purpose === 'see' && !placed ? 'any' : 'best';
  let matches = await matchesOf(scope, frame, target, { ...options, want });
  const passedOver = () => !matches.some(inFront) || (purpose === 'touch' && echoAmong(matches, session, frame));
  if (want === 'best' && matches.length && passedOver())
    matches = await matchesOf(scope, frame, target, { ...options, want: 'all' });
  if (!matches.length) return refuse('not_found', 'is not on the screen');
  let candidates = matches.filter(inFront);
  if (!candidates.length) return refuse('covered', 'is behind a dialog or scrim', matches, 'Close what is in front of it first.');

  const anchors: [TextMatch, (typeof relations)[number][0]][] = [];
  for (const [relation, text] of relations) {
    const found = await matchesOf(scope, frame, { text }, { ...options, want: 'best' });
    if (!found.length) return refuse('not_found', `cannot be placed: ${quoted(text)} is not on the screen`);
    const usable = prefer(found, inFront);
    candidates = candidates.filter(({ box }) => usable.some((anchor) => liesBy(box, relation, anchor.box)));
    anchors.push(...usable.map((anchor) => [anchor, relation] as (typeof anchors)[number]));
  }
  if (!candidates.length) return refuse('not_found', 'is not on the screen, though it shows elsewhere', matches);
  const chosen = (match: TextMatch, echo = false): Resolved => ({ match, anchors: anchors.map(([anchor]) => anchor), echo });

  const echo = purpose === 'touch' && !placed ? echoAmong(candidates, session, frame) : undefined;
  if (echo && candidates.length === 1) return chosen(echo, true);
  // These are what `index` counts.
  const numbered = inReadingOrder(prefer(candidates, ({ whole }) => whole));
  if (target.index !== undefined) {
    const match = numbered[target.index];
    return match
      ? chosen(match)
      : refuse('not_found', `is not on the screen, which has ${counted(numbered.length, 'such label')}`, numbered);
  }

  candidates = prefer(
    candidates.filter((match) => match !== echo),
    ({ whole }) => whole,
  );
  const [, leading] = anchors[0] ?? [];
  if (leading) {
    const pool = candidates;
    candidates = [
      ...new Set(anchors.flatMap(([anchor, relation]) => (relation === leading ? nearestBy(pool, relation, anchor.box) : []))),
    ];
  }
  if (purpose === 'touch' && candidates.length > 1) candidates = await breakTie(scope, frame, target, candidates);
  if (candidates[0] && (purpose === 'see' || candidates.length === 1)) return chosen(candidates[0]);

  const tied = inReadingOrder(candidates);
  if (target.first && tied[0]) return chosen(tied[0]);
  const list = tied.map((match) => {
    const { x, y } = centerOf(match.box);
    const index = numbered.indexOf(match);
    return `${index < 0 ? '' : `index ${index}: `}${quoted(session.secrets.maskRead(match.line.text))} at (${Math.round(x)}, ${Math.round(y)})`;
  });
  return refuse(
    'ambiguous',
    `matches ${tied.length} places equally well: ${list.join(', ')}`,
    tied,
    'Say which with index, or with right_of, left_of, above or below.',
  );
}

async function breakTie(
  { session, progress }: Scope,
  frame: Frame,
  { text, image }: Target,
  tied: TextMatch[],
): Promise<TextMatch[]> {
  if (image !== undefined) return tied;
  let matches = tied;
  const lowerHalf: Box = { ...boxOf(frame), top: frame.height / 2 };
  if (matches.some(({ box }) => box.top > lowerHalf.top)) {
    const top = keyboardTopIn(await session.read(progress, frame, [lowerHalf]));
    if (top !== undefined) matches = prefer(matches, ({ box }) => centerOf(box).y < top);
  }
  matches = withoutHeadings(matches, frame);
  // A section header in capitals gives way to a row that is written as the label is.
  return prefer(matches, (match) => text === text?.toUpperCase() || match.text !== match.text.toUpperCase());
}
