import { setTimeout as sleep } from 'node:timers/promises';
import { logicalSize } from './screen.ts';
import { fails } from './shims.ts';

const PAGE_KEYS = {
  ENTER: 'Enter',
  TAB: 'Tab',
  SPACE: 'Space',
  DEL: 'Backspace',
  FORWARD_DEL: 'Delete',
  ESCAPE: 'Escape',
  DPAD_UP: 'ArrowUp',
  DPAD_DOWN: 'ArrowDown',
  DPAD_LEFT: 'ArrowLeft',
  DPAD_RIGHT: 'ArrowRight',
  CTRL_LEFT: 'Control',
  ALT_LEFT: 'Alt',
  SHIFT_LEFT: 'Shift',
};
const BUTTONS = { HOME: 'home', BACK: 'back', APP_SWITCH: 'appSwitcher' };
const SINCE_SDK = { draganddrop: 26, motionevent: 29, keycombination: 31 };

/** Presses Home, Back or Recents. Back closes the keyboard first, as on a phone. */
export async function pressButton({ state, demo }, button) {
  if (button === 'home') state.front = undefined;
  await demo(button === 'back' && (await demo('keyboardTop')) !== undefined ? 'hideKeyboard' : button);
}

/** Android's `input`, with its quirks: `%s` is a space, other scripts throw, and an unknown command still exits with 0. */
export function inputTool(device) {
  const { state, glass } = device;
  const at = (x, y) => ({ x: Number(x) / logicalSize(state).width, y: Number(y) / logicalSize(state).height });
  const pageKey = (code) => PAGE_KEYS[code.slice(8)] ?? (code.length === 9 ? code[8].toLowerCase() : undefined);

  async function slide([x1, y1, x2, y2, ms = 300], holdMs) {
    const [from, to] = [at(x1, y1), at(x2, y2)];
    await glass?.down(from);
    await sleep(glass ? holdMs : 0);
    const start = performance.now();
    for (let part = 0; glass && part < 1; ) {
      await sleep(8);
      part = Math.min(1, (performance.now() - start) / Number(ms));
      await glass.move({ x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part });
    }
    await glass?.up();
  }

  const commands = {
    tap: ([x, y]) => Promise.all([glass?.down(at(x, y)), glass?.up()]),
    swipe: (args) => slide(args, 0),
    draganddrop: (args) => slide(args, 650),
    motionevent: ([action, x, y]) => glass?.[action.toLowerCase()](at(x, y)),
    async text([text]) {
      const typed = text.replaceAll('%s', ' ');
      state.typed += typed;
      await Promise.all([...typed].map((key) => glass?.cdp.send('Input.dispatchKeyEvent', { type: 'keyDown', key, text: key })));
    },
    async keyevent(codes) {
      for (const code of codes) {
        state.typed += { KEYCODE_ENTER: '\n', KEYCODE_TAB: '\t' }[code] ?? '';
        if (BUTTONS[code.slice(8)]) await pressButton(device, BUTTONS[code.slice(8)]);
        else if (pageKey(code)) await glass?.page.keyboard.press(pageKey(code));
      }
    },
    keycombination: (codes) => glass?.page.keyboard.press(codes.map(pageKey).join('+')),
  };

  let delivered;
  return async ([command, ...args]) => {
    const done = sleep(state.profile.inputMs);
    if (state.refusesInput)
      return fails(`java.lang.SecurityException: Injecting "${args}" requires the INJECT_EVENTS permission.`, 255);
    if (!commands[command] || state.sdk < SINCE_SDK[command]) return `Unknown command: ${command}`;
    if (command === 'text' && /[^ -~]/.test(args[0])) return fails('java.lang.NullPointerException: null array', 255);
    await delivered;
    const delivery = Promise.resolve(commands[command](args));
    delivered = delivery.catch(() => {});
    // Chromium takes three frames to confirm a tap; under a timed profile the phone's own delay counts instead.
    if (command !== 'tap' || !state.profile.inputMs) await delivery;
    await done;
    return '';
  };
}
