import { MirroirError } from '../../core/errors.ts';
import type { WindowInfo } from './desktop.ts';

export interface Selector {
  /** What follows `window:`. */
  address?: string | undefined;
  bundle_id?: string;
  process_name?: string;
  window_title_contains?: string;
}

const same = (a: string | undefined, b: string | undefined) => Boolean(a) && a?.toLowerCase() === b?.toLowerCase();
const runs = (window: WindowInfo, name: string | undefined) =>
  [window.bundleId, ...window.programs].some((one) => same(one, name));
const listed = (windows: WindowInfo[]) =>
  windows.map(({ title, programs }) => `${JSON.stringify(title)} (${programs[0] ?? '?'})`).join(', ');
const firstFound = (...tiers: WindowInfo[][]) => tiers.find((tier) => tier.length > 0) ?? [];

function titled(windows: WindowInfo[], text: string): WindowInfo[] {
  // A terminal may show the command line, `--device window:Notes`, as its own title.
  const isEcho = (title: string) => title.replace(/["'\\]/g, '').includes(`window:${text}`);
  return firstFound(
    windows.filter(({ title }) => title === text),
    windows.filter(({ title }) => title.toLowerCase().includes(text.toLowerCase()) && !isEcho(title)),
  );
}

/** The one window that the selector means. A whole title beats part of one, which beats a program's name. */
export function chooseWindow(windows: WindowInfo[], selector: Selector): WindowInfo {
  const { address, bundle_id, process_name, window_title_contains } = selector;
  const wanted = [address, bundle_id, process_name, window_title_contains].filter(Boolean).map((part) => `"${part}"`);
  if (wanted.length === 0) {
    throw new MirroirError('bad_input', 'The window device does not say which window', {
      hint: 'Use --device window:<title>, or give window_title_contains, process_name or bundle_id in targets.json.',
    });
  }
  let matches = windows;
  if (bundle_id || process_name) matches = matches.filter((window) => runs(window, bundle_id) || runs(window, process_name));
  if (window_title_contains) matches = titled(matches, window_title_contains);
  if (address)
    matches = firstFound(
      titled(matches, address),
      matches.filter((window) => runs(window, address)),
    );
  const [window, ...others] = firstFound(
    matches.filter(({ shown }) => shown),
    matches,
  );
  if (!window) {
    throw new MirroirError('setup', `No window matches ${wanted.join(' and ')}`, {
      hint: windows.length > 0 ? `Open it first. The windows now are ${listed(windows)}.` : 'Open it first.',
    });
  }
  if (others.length === 0) return window;
  throw new MirroirError('setup', `Several windows match ${wanted.join(' and ')}: ${listed([window, ...others])}`, {
    hint: 'Give more of the title, or close the others.',
  });
}
