import { EventEmitter } from 'node:events';
import { clamp } from '../../../src/core/geometry.ts';

/** A seeded source of numbers from 0 to 1. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

// From the HID Usage Tables, keyboard page.
const NAMED = { 40: 'Enter', 41: 'Escape', 42: 'Backspace', 43: 'Tab', 76: 'Delete' };
const ARROWS = { 79: 'ArrowRight', 80: 'ArrowLeft', 81: 'ArrowDown', 82: 'ArrowUp' };
const DIGITS = ['1!', '2@', '3#', '4$', '5%', '6^', '7&', '8*', '9(', '0)'];
const SIGNS = {
  44: '  ',
  45: '-_',
  46: '=+',
  47: '[{',
  48: ']}',
  49: '\\|',
  51: ';:',
  52: `'"`,
  53: '`~',
  54: ',<',
  55: '.>',
  56: '/?',
};

function keyOf(usage, shift) {
  if (usage <= 29) return String.fromCharCode((shift ? 65 : 97) + usage - 4);
  return NAMED[usage] ?? ARROWS[usage] ?? (DIGITS[usage - 30] ?? SIGNS[usage])[shift ? 1 : 0];
}

/**
 * What iOS makes of a board's USB reports. Emits `move`, `down` and `up` with a point in screen fractions, and `key`.
 * A relative move is accelerated by its speed, and drifts: the gain wanders by up to 1.5% and each report is off by up to 3%.
 */
export function iosInput(board, { width, height }, { absolute = true, trackingSpeed = 1, seed = 1 } = {}) {
  const random = seeded(seed);
  const input = Object.assign(new EventEmitter(), {
    at: { x: 0.4, y: 0.3 },
    down: false,
    keyDown: false,
    absolute,
    trackingSpeed,
  });
  const buttons = new Map();
  let drift = 0;

  function moveTo(x, y) {
    const at = { x: clamp(x, 0, 1), y: clamp(y, 0, 1) };
    if (at.x === input.at.x && at.y === input.at.y) return;
    input.at = at;
    input.emit('move', at);
  }

  /** Says whether the button changed. */
  function button(id, down) {
    const changed = (buttons.get(id) ?? false) !== down;
    buttons.set(id, down);
    const any = [...buttons.values()].includes(true);
    if (any !== input.down) {
      input.down = any;
      input.emit(any ? 'down' : 'up', input.at);
    }
    return changed;
  }

  const reports = {
    1([modifiers, , usage]) {
      input.keyDown = Boolean(modifiers || usage);
      const held = ['Control', 'Shift', 'Alt', 'Meta'].filter((_, bit) => modifiers & (1 << bit));
      const key = usage && keyOf(usage, held.includes('Shift'));
      if (key) input.emit('key', [...held.filter((name) => name !== 'Shift' || key.length > 1), key]);
    },
    2(bytes) {
      button(2, Boolean(bytes[0] & 1));
      const [dx, dy] = [bytes.readInt8(1), bytes.readInt8(2)];
      drift = clamp(drift + (random() - 0.5) * 0.004, -0.015, 0.015);
      const acceleration = 0.45 + 1.6 * (1 - Math.exp(-Math.hypot(dx, dy) / 14));
      const points = input.trackingSpeed * acceleration * (1 + drift + (random() - 0.5) * 0.06);
      moveTo(input.at.x + (dx * points) / width, input.at.y + (dy * points) / height);
    },
    4: (bytes) => bytes[0] && input.emit('key', [{ 233: 'AudioVolumeUp', 234: 'AudioVolumeDown' }[bytes[0]]]),
    10(bytes) {
      if (input.absolute && !button(10, Boolean(bytes[0] & 1)))
        moveTo(bytes.readUInt16LE(1) / 32767, bytes.readUInt16LE(3) / 32767);
    },
  };
  board.on('report', (id, bytes) => reports[id](bytes));
  // The board has been plugged in anew.
  board.on('descriptor', () => button(10, false));
  return input;
}
