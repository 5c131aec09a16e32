import { MIRRORING, openMac, TERMINAL } from './mac.ts';
import { translate } from './mac-layouts.ts';
import { openDesktop } from './x11.ts';

const MODIFIER_KEYS = { 55: ['Meta', 0x100000], 56: ['Shift', 0x20000], 58: ['Alt', 0x80000], 59: ['Control', 0x40000] };
const NAMED_KEYS = { 36: 'Enter', 48: 'Tab', 51: 'Backspace', 53: 'Escape', 123: 'ArrowLeft', 124: 'ArrowRight' };
const MOST_FLICK_EVENTS = 8;

/** Scrolls the list under a point of the page. */
const scrollAt = (page, point, by) =>
  page.evaluate(([{ x, y }, by]) => document.elementFromPoint(x, y)?.closest('.scroll')?.scrollBy(by.x, by.y), [point, by]);

/**
 * iPhone Mirroring on the stand-in Mac, showing a page at Retina scale. As the real one does, it takes input only
 * while frontmost; reads key codes with the phone's layout, ignoring flags and attached text; scrolls for a flick
 * or a phased wheel but not a slow drag; and while blocked sends keys to the Mac's own prompt.
 * `strays` holds the events that went anywhere but the phone.
 */
export async function openMirroring({ url = undefined, layout = 'US' } = {}) {
  const desktop = await openDesktop({ size: '900x1800' });
  const { page, id } = await desktop.showPage({ url, scale: 2, left: 10, top: 20 });
  const strays = [];
  const held = new Set();
  let [dead, scrolling, cursor, finger] = [0, false, undefined, undefined];
  let played = Promise.resolve();

  async function key({ type, code, flags }) {
    if (type === 12) {
      const [name, flag] = MODIFIER_KEYS[code];
      held[flags & flag ? 'add' : 'delete'](name);
      return;
    }
    if (type !== 10) return;
    if (NAMED_KEYS[code]) return page.keyboard.press(NAMED_KEYS[code]);
    // Under any layout but US, iOS swaps the section and grave keys.
    const physical = (layout !== 'US' && { 10: 50, 50: 10 }[code]) || code;
    const made = translate(layout, dead, (held.has('Shift') ? 2 : 0) | (held.has('Alt') ? 8 : 0), physical);
    dead = made.dead;
    if (!held.has('Meta')) return made.text && page.keyboard.insertText(made.text);
    if (held.has('Control') && made.text === 'z') return page.evaluate(() => window.phone?.shake());
    return page.keyboard.press(made.text === 'a' ? 'Control+a' : `Meta+${made.text}`);
  }

  async function mouse({ type, field1 }, point) {
    await page.mouse.move(point.x, point.y);
    if (type === 6) finger.moves++;
    if (type === 1) {
      finger = { from: point, moves: 0 };
      await page.mouse.down({ clickCount: field1 });
    }
    if (type !== 2) return;
    await page.mouse.up({ clickCount: field1 });
    // The page has scrolled with the pointer: a flick carries on, and a slow drag is all but undone.
    const share = finger.moves <= MOST_FLICK_EVENTS ? -0.5 : 0.95;
    await scrollAt(page, finger.from, { x: (point.x - finger.from.x) * share, y: (point.y - finger.from.y) * share });
  }

  async function wheel({ field88, field96, field97, field99, field123 }) {
    if (field99 === 32) scrolling = true;
    if (field123 === 4) scrolling = false;
    if (scrolling && cursor && field88 === 1 && [1, 2, 4].includes(field99))
      await scrollAt(page, cursor, { x: field97 / 3, y: -field96 / 3 });
  }

  function onEvent(event) {
    if (event.call !== 'post' && event.call !== 'warp') return;
    const { x, y } = mac.state.windows.find((window) => window.id === id);
    const point = { x: event.x - x, y: event.y - y };
    const play = () => {
      if (event.call === 'warp') cursor = point;
      else if (event.type === 22) return wheel(event);
      else return 'code' in event ? key(event) : mouse(event, point);
    };
    if (event.front !== MIRRORING.pid || mac.state.controls.length > 0) strays.push(event);
    else played = played.then(play).catch((error) => strays.push(error));
  }

  const mac = await openMac({ windows: [TERMINAL, { ...MIRRORING, id }], onEvent });
  return {
    mac,
    page,
    strays,
    env: { ...desktop.env, ...mac.env },
    /** Resolves once the phone has had every event posted so far. */
    settled: () => mac.events() && played,
    async close() {
      mac.close();
      await played;
      await desktop.close();
    },
  };
}
