import type { Hands } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import type { KeyPress } from '../../core/keys.ts';
import type { Progress } from '../../core/progress.ts';

/** The raw input that Spotlight needs. */
export interface SpotlightControls {
  openSpotlight(progress: Progress): Promise<void>;
  type(progress: Progress, text: string): Promise<void>;
  key(progress: Progress, press: KeyPress): Promise<void>;
}

export const RETURN: KeyPress = { key: 'return', modifiers: [] };

const MOST_LOOKS = 4;

/** Sends the input once and says whether the screen changed, giving a slow phone a few more looks. */
export async function tookEffect(hands: Hands, input: (progress: Progress) => Promise<void>): Promise<boolean> {
  let { changed } = await hands.act(input);
  for (let looks = 1; !changed && looks < MOST_LOOKS; looks++) ({ changed } = await hands.act(async () => {}));
  return changed;
}

/** Opens an app by its display name. Each stage must change the screen, which holds in any language. */
export async function launchThroughSpotlight(hands: Hands, controls: SpotlightControls, app: string): Promise<void> {
  const opened = await tookEffect(hands, (progress) => controls.openSpotlight(progress));
  // Typing on would put the name, and a Return, into whatever app is in front.
  if (!opened && !(await hands.isVisible('Siri Suggestions'))) {
    throw new MirroirError('step_failed', `Cannot launch "${app}": Spotlight did not open`, {
      hint: 'Unlock the phone and dismiss any system alert.',
    });
  }
  await tookEffect(hands, (progress) => controls.type(progress, app));
  const missing = () =>
    new MirroirError('not_found', `Spotlight did not open an app named "${app}"`, {
      hint: 'Give the name shown under its icon, not a bundle id, and check that it is installed and allowed to show in Search.',
      evidence: { wanted: app },
    });
  // Replay checks presence by a guard, which survives video noise. Absence it would have to read.
  if (!(await hands.isVisible('Top Hit')) && (await hands.isVisible('No Results'))) throw missing();
  const launched = await tookEffect(hands, (progress) => controls.key(progress, RETURN));
  if (!launched || (await hands.isVisible('Top Hit'))) throw missing();
}
