import type { Progress } from '../../core/progress.ts';
import type { Link } from './link.ts';

const FLAG_SECURE = 0x2000;

export const WAKEFULNESS = "dumpsys power | grep -E 'mWakefulness=|getWakefulnessLocked..='";
/** Only the state given by name is the whole phone's: newer builds add a number for each group of displays. */
export const isAsleep = (text: string): boolean => /(?:mWakefulness|getWakefulnessLocked\(\))=(?!Awake)[A-Z]/.test(text);

const windowsIn = (text: string): string[] => text.split(/^\s*Window #\d+ /m).slice(1);
const isShown = (window: string): boolean => /\bisVisible=true|\bisOnScreen=true|Surface: shown=true/.test(window);

/** Whether a window on the screen forbids screenshots. Android 8.1 began to spell flags out; Samsung prints bare hex. */
export const parseProtected = (text: string): boolean =>
  windowsIn(text).some((window) => {
    const hex = /\sfl=(?:#|0x)?([0-9a-f]+)\b/.exec(window)?.[1];
    return isShown(window) && (hex ? (Number.parseInt(hex, 16) & FLAG_SECURE) !== 0 : /\sfl=.*\bSECURE\b/.test(window));
  });

/** Why a screenshot would be black, other than that the app is. */
export async function whyBlack(progress: Progress, link: Link): Promise<'asleep' | 'protected' | undefined> {
  const text = await link.read(progress, 'Listing windows', `${WAKEFULNESS}; dumpsys window windows`);
  if (isAsleep(text)) return 'asleep';
  return parseProtected(text) ? 'protected' : undefined;
}

/** The soft keyboard's top edge in the pixels of `input`, while it shows. */
export function parseKeyboardTop(text: string): number | undefined {
  const source = /type=(?:ime|ITYPE_IME) frame=\[-?\d+,(\d+)\]\[\d+,(\d+)\].*? visible=(true|false)/g;
  const sources = [...text.matchAll(source)];
  const shown = sources.find(([, top, bottom, visible]) => visible === 'true' && Number(bottom) > Number(top));
  if (sources.length > 0) return shown && Number(shown[1]);
  // Before Android 11 the keyboard's window is taller than the keys, and says by how much.
  const window = windowsIn(text).find((entry) => /^Window\{.* InputMethod\b/.test(entry) && isShown(entry)) ?? '';
  const top = /\bmFrame=\[-?\d+,(\d+)\]/.exec(window)?.[1];
  return top === undefined ? undefined : Number(top) + Number(/mGivenContentInsets=\[\d+,(\d+)\]/.exec(window)?.[1] ?? 0);
}

export const readKeyboardTop = async (progress: Progress, link: Link): Promise<number | undefined> =>
  parseKeyboardTop(await link.read(progress, 'Finding the keyboard', 'dumpsys window displays; dumpsys window windows'));

/** The package in front. With several displays, the top activity is named apart from each display's own. */
export function parseForeground(text: string): string | undefined {
  const patterns = [
    /\bResumedActivity: ?ActivityRecord\{\S+ u\d+ ([\w.]+)\//,
    /ResumedActivity[:=] ?ActivityRecord\{\S+ u\d+ ([\w.]+)\//,
    /mCurrentFocus=Window\{\S+ u\d+ ([\w.]+)\//,
  ];
  return patterns.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
}

export async function readForeground(progress: Progress, link: Link): Promise<string | undefined> {
  const script = "dumpsys activity activities | grep 'ResumedActivity.*ActivityRecord' || dumpsys window | grep mCurrentFocus=";
  return parseForeground(await link.read(progress, 'Finding the app in front', script));
}
