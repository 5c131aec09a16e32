import { MirroirError } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { keyevent } from './keys.ts';
import { comesTrue, inject, order, type Phone } from './phone.ts';
import { sh } from './quote.ts';
import type { Undo } from './undo.ts';

const ADB_KEYBOARD = 'com.android.adbkeyboard/.AdbIME';
/** Android drops the keys of one call that it has not delivered in time. */
const PIECE_LENGTH = 50;
const BROADCAST_LENGTH = 500;
const KEYBOARD_MS = 5000;
const KEY_FOR: Record<string, string> = { '\n': 'ENTER', '\t': 'TAB' };

/** Splits at line breaks and tabs, which are keys, and has `send` make commands of the rest, `length` characters at most. */
function commandsFor(text: string, length: number, send: (piece: string) => string[]): string[] {
  const pieces = text.match(new RegExp(`[\\n\\t]|[^\\n\\t]{1,${length}}`, 'gu')) ?? [];
  return pieces.flatMap((piece) => (piece === '\n' || piece === '\t' ? [keyevent(KEY_FOR[piece]!)] : send(piece)));
}

/** `input text` turns `%s` into a space and has no escape for it, so the two go in separate calls. */
const asKeys = (piece: string) => piece.split(/(?<=%)(?=s)/).map((part) => sh`input text ${part}`);

const asBroadcast = (piece: string) => [
  sh`am broadcast -a ADB_INPUT_B64 -p com.android.adbkeyboard --es msg ${Buffer.from(piece).toString('base64')}`,
];

async function switchToAdbKeyboard(progress: Progress, phone: Phone, undo: Undo): Promise<void> {
  const read = (script: string) => phone.link.read(progress, 'Reading the keyboards', script);
  if (!(await read('ime list -a -s')).includes(ADB_KEYBOARD))
    throw new MirroirError('unsupported', 'Android types only ASCII by itself, and this text has other characters', {
      hint: 'Install ADBKeyboard (github.com/senzhk/ADBKeyBoard) on the phone; mirroir then switches to it while it types.',
    });
  await undo.arm(progress, 'keyboard', async () => {
    const current = (await read('settings get secure default_input_method')).trim();
    const enabled = (await read('ime list -s')).includes(ADB_KEYBOARD);
    return sh`ime set ${current}` + (enabled ? '' : sh`; ime disable ${ADB_KEYBOARD}`);
  });
  await order(progress, phone, {
    what: 'switch to ADBKeyboard',
    script: sh`ime enable ${ADB_KEYBOARD} && ime set ${ADB_KEYBOARD}`,
  });
  // A broadcast that nobody listens for succeeds too, so wait for the keyboard to listen and to be given the field.
  const listens = async () => {
    const state = await read('dumpsys activity broadcasts | grep ADB_INPUT_B64; dumpsys input_method | grep mInputStarted=');
    return state.includes('Action: "ADB_INPUT_B64"') && !state.includes('mInputStarted=false');
  };
  if (!(await comesTrue(progress, KEYBOARD_MS, listens)))
    throw new MirroirError('step_failed', 'ADBKeyboard did not open, so nothing was typed', { hint: 'Tap a text field first.' });
}

export async function typeText(progress: Progress, phone: Phone, undo: Undo, text: string, delayMs: number): Promise<void> {
  const lines = text.replaceAll('\r\n', '\n');
  if (/[^\P{Cc}\n\t]|\p{Cs}/u.test(lines))
    throw new MirroirError('unsupported', 'The text has a control character, which cannot be typed', {
      hint: 'Take it out, or use press_key.',
    });
  const send = async (length: number, asCommands: (piece: string) => string[]) => {
    for (const [i, command] of commandsFor(lines, delayMs ? 1 : length, asCommands).entries()) {
      if (i > 0 && delayMs) await progress.sleep(delayMs);
      await inject(progress, phone, command);
    }
  };
  if (/^[ -~\n\t]*$/.test(lines)) return send(PIECE_LENGTH, asKeys);
  try {
    await switchToAdbKeyboard(progress, phone, undo);
    await send(BROADCAST_LENGTH, asBroadcast);
  } finally {
    await undo.restore(progress.detached(), ['keyboard']);
  }
}
