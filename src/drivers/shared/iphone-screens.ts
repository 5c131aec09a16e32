import type { Capabilities, Frame, Hands, NetworkMode } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import { clamp, type Point } from '../../core/geometry.ts';
import type { Gesture } from '../../core/gestures.ts';
import type { Progress } from '../../core/progress.ts';
import { findSwitches, type Switch } from './iphone-switches.ts';
import { launchThroughSpotlight, RETURN, type SpotlightControls, tookEffect } from './spotlight.ts';

/** The raw input that the phone's own screens need. */
export interface IphoneControls extends SpotlightControls {
  touch(progress: Progress, gesture: Gesture): Promise<void>;
  home(progress: Progress): Promise<void>;
  appSwitcher(progress: Progress): Promise<void>;
}

const failed = (message: string, hint: string) => new MirroirError('step_failed', message, { hint });

/** Needs a hardware keyboard, for Command-L. */
async function openUrlThroughSafari(hands: Hands, controls: SpotlightControls, url: string): Promise<void> {
  await launchThroughSpotlight(hands, controls, 'Safari');
  await hands.act((progress) => controls.key(progress, { key: 'l', modifiers: ['command'] }));
  const hint = 'Open Safari by hand once and dismiss whatever it asks.';
  const typed = await tookEffect(hands, (progress) => controls.type(progress, url));
  if (!typed) throw failed("Safari's address bar did not take the URL", hint);
  const opened = await tookEffect(hands, (progress) => controls.key(progress, RETURN));
  if (!opened) throw failed('Safari did not open the URL', hint);
}

/** Cards carry their app's name above this line. */
const CARD_TITLES_END = 0.25;
/** The card of the app that was in front lies here, whether it is alone or beside others. */
const NEWEST_CARD_X = 0.75;

/** Launches the app first, which makes its card the newest. Ends on the Home Screen. */
async function quitThroughSwitcher(hands: Hands, controls: IphoneControls, app: string): Promise<void> {
  const cardTitle = async () => {
    const at = (await hands.isVisible(app)) ? (await hands.waitFor(app)).at : undefined;
    return at && at.y < CARD_TITLES_END ? at : undefined;
  };
  await launchThroughSpotlight(hands, controls, app);
  const opened = await tookEffect(hands, (progress) => controls.appSwitcher(progress));
  if (!opened) throw failed(`Cannot quit "${app}": the App Switcher did not open`, 'Dismiss any system alert.');
  const title = await cardTitle();
  const x = title ? clamp(title.x, 0.1, 0.9) : NEWEST_CARD_X;
  const flick: Gesture = { kind: 'swipe', from: { x, y: 0.6 }, to: { x, y: 0.1 }, ms: 150 };
  const flicked = await tookEffect(hands, (progress) => controls.touch(progress, flick));
  if (!flicked || (title && (await cardTitle())))
    throw failed(`The card of "${app}" is still in the App Switcher`, 'Run with --video to see where the swipe landed.');
  await hands.act((progress) => controls.home(progress));
}

/** Each mode's row on the first page of Settings. Its switch is on that row, or is the first on the page behind it. */
const NETWORK_ROWS: Record<NetworkMode, [row: string, on: boolean]> = {
  airplane_on: ['Airplane Mode', true],
  airplane_off: ['Airplane Mode', false],
  wifi_on: ['Wi-Fi', true],
  wifi_off: ['Wi-Fi', false],
  cellular_on: ['Cellular', true],
  cellular_off: ['Cellular', false],
};

const switchOnRow = (frame: Frame, y: number): Switch | undefined =>
  findSwitches(frame).find(({ at }) => Math.abs(at.y - y) < 0.02);

/** Touches the switch only if it is the wrong way, and reads it back. Ends on the Home Screen. Needs Settings in US English. */
export async function setNetworkThroughSettings(hands: Hands, controls: IphoneControls, mode: NetworkMode): Promise<void> {
  const [row, on] = NETWORK_ROWS[mode];
  const look = async () => (await hands.act(async () => {})).frame;
  const tap = (at: Point) => tookEffect(hands, (progress) => controls.touch(progress, { kind: 'tap', at }));
  await launchThroughSpotlight(hands, controls, 'Settings');
  if (!(await hands.isVisible('Airplane Mode'))) {
    // Settings comes back on the page where it was left.
    await quitThroughSwitcher(hands, controls, 'Settings');
    await launchThroughSpotlight(hands, controls, 'Settings');
  }
  const { at } = await hands.waitFor(row);
  let found = switchOnRow(await look(), at.y);
  if (!found && (await tap(at))) [found] = findSwitches(await look());
  const hint = 'Check that the phone has this switch and that no profile locks it.';
  if (!found) throw failed(`Settings shows no switch for ${row}`, hint);
  if (found.on !== on) {
    await tap(found.at);
    if (switchOnRow(await look(), found.at.y)?.on !== on)
      throw failed(`The ${row} switch did not turn ${on ? 'on' : 'off'}`, hint);
  }
  await hands.act((progress) => controls.home(progress));
}

/** The four capabilities that work through an iPhone's own screens, to spread into a driver. */
export const iphoneScreens = (
  controls: IphoneControls,
): Pick<Capabilities, 'launch' | 'openUrl' | 'resetApp' | 'setNetwork'> => ({
  launch: (_, app, hands) => launchThroughSpotlight(hands, controls, app),
  openUrl: (_, url, hands) => openUrlThroughSafari(hands, controls, url),
  resetApp: (_, app, hands) => quitThroughSwitcher(hands, controls, app),
  setNetwork: (_, mode, hands) => setNetworkThroughSettings(hands, controls, mode),
});
