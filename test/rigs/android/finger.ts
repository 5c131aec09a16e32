import { setTimeout as sleep } from 'node:timers/promises';
import { pressButton } from './input.ts';

const PANEL = '/dev/input/event2';
const KEYS = '/dev/input/event0';
/** Neither pixels nor from zero, as on many real panels. */
const AXES = { x: { min: 100, max: 4195 }, y: { min: 0, max: 8191 } };
const KEY_CODES = { home: 172, back: 158, appSwitcher: 580 };
const [SYN, KEY, ABS] = [0, 1, 3];
const UPTIME_MS = 78_826_000;

const LISTING = `add device 1: ${KEYS}
  name:     "gpio-keys"
  events:
    KEY (0001): KEY_BACK              KEY_HOMEPAGE          KEY_APPSELECT
  input props:
    <none>
add device 2: ${PANEL}
  name:     "demo touchscreen"
  events:
    ABS (0003): ABS_MT_POSITION_X     : value 0, min ${AXES.x.min}, max ${AXES.x.max}, fuzz 0, flat 0, resolution 0
                ABS_MT_POSITION_Y     : value 0, min ${AXES.y.min}, max ${AXES.y.max}, fuzz 0, flat 0, resolution 0
  input props:
    INPUT_PROP_DIRECT`;

/** A person's finger, which touches the glass and shows in `getevent`, in `state.protocol` A or B. Points are screen fractions. */
export function simulatedFinger(device) {
  const { state, glass } = device;
  const listeners = new Set();
  const sent = {};
  let trackingId = 0;

  function emit(path, events) {
    const time = ((UPTIME_MS + performance.now()) / 1000).toFixed(6).padStart(15);
    const hex = (value, digits) => (value >>> 0).toString(16).padStart(digits, '0');
    const lines = [...events, [SYN, 0, 0]].map(
      ([type, code, value]) => `[${time}] ${path}: ${hex(type, 4)} ${hex(code, 4)} ${hex(value, 8)}\n`,
    );
    for (const socket of listeners) socket.write(lines.join(''));
  }

  function position({ x, y }) {
    const [u, v] = [
      [x, y],
      [1 - y, x],
      [1 - x, 1 - y],
      [y, 1 - x],
    ][state.rotation];
    const raw = (fraction, { min, max }) => Math.round(min + fraction * (max - min + 1));
    const events = [
      [ABS, 0x35, raw(u, AXES.x)],
      [ABS, 0x36, raw(v, AXES.y)],
    ];
    if (state.protocol === 'A') return [...events, [SYN, 2, 0]];
    const changed = events.filter(([, code, value]) => sent[code] !== value);
    for (const [, code, value] of changed) sent[code] = value;
    return changed;
  }

  const finger = {
    async down(point) {
      emit(PANEL, [
        ...(state.protocol === 'A'
          ? []
          : [
              [ABS, 0x39, trackingId++],
              [KEY, 0x14a, 1],
            ]),
        ...position(point),
      ]);
      await glass?.down(point);
    },
    async move(point) {
      emit(PANEL, position(point));
      await glass?.move(point);
    },
    async up() {
      emit(
        PANEL,
        state.protocol === 'A'
          ? [[SYN, 2, 0]]
          : [
              [ABS, 0x39, -1],
              [KEY, 0x14a, 0],
            ],
      );
      await glass?.up();
    },
    tap: (point) => Promise.all([finger.down(point), finger.up()]),
    /** `restMs` before lifting keeps a list from coasting. */
    async swipe(from, to, { ms = 200, restMs = 0 } = {}) {
      await finger.down(from);
      for (let step = 1; step <= 8; step++) {
        await sleep(ms / 8);
        await finger.move({ x: from.x + ((to.x - from.x) * step) / 8, y: from.y + ((to.y - from.y) * step) / 8 });
      }
      await sleep(restMs);
      await finger.up();
    },
    /** A hardware key: `home`, `back` or `appSwitcher`. */
    async press(button) {
      for (const value of [1, 0]) emit(KEYS, [[KEY, KEY_CODES[button], value]]);
      await pressButton(device, button);
    },
    isWatched: () => listeners.size > 0,
  };

  function getevent(args) {
    if (args.includes('-lp')) return state.noTouchscreen ? LISTING.split('\nadd')[0] : LISTING;
    const onSocket = (socket) => {
      listeners.add(socket.on('close', () => listeners.delete(socket)));
      socket.write(
        `${LISTING.split('\n')
          .filter((line) => /^add|name:/.test(line))
          .join('\n')}\n`,
      );
    };
    return { script: 'exec cat <&9', onSocket };
  }

  return { finger, getevent };
}
