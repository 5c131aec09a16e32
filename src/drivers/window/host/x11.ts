import { readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import koffi from 'koffi';
import { MirroirError } from '../../../core/errors.ts';
import { type Box, contains, type Point } from '../../../core/geometry.ts';
import type { Desktop, Placement, WindowInfo } from '../desktop.ts';
import type { Pointer } from './native.ts';
import { x11Keyboard } from './x11-keyboard.ts';
import { inputState, loadXlib, out } from './xlib.ts';

/** X11 wheels turn in whole notches. Toolkits move between 50 and 120 pixels for one. */
const NOTCH_PIXELS = 120;
/** Shift, Control, Alt, Super and the first three buttons. */
const HELD = 0x074d;
const NORMAL_STATE = 1;
const CLIENT_MESSAGE = 33;
const TO_WINDOW_MANAGER = 0x180000;
/** Window managers obey a pager's request for focus even where they refuse an app's. */
const FROM_PAGER = 2;

function executableOf(pid: number | undefined): string[] {
  try {
    return [basename(readlinkSync(`/proc/${pid}/exe`))];
  } catch {
    return [];
  }
}

export function openX11(): Desktop {
  const x = loadXlib();
  const display = x.open();
  const root = x.root(display);
  for (const name of ['XTEST', 'Composite']) {
    if (!x.hasExtension(display, name, out(), out(), out()))
      throw new MirroirError('setup', `The X server lacks the ${name} extension`, { hint: `Start it with +extension ${name}.` });
  }
  const atom = (name: string) => x.atom(display, name, 0);

  function property(window: number, name: string, item: 'ulong' | 'uint8_t'): number[] {
    const [format, count] = [out(), out()];
    const data: [Pointer | null] = [null];
    if (x.property(display, window, atom(name), 0, 4096, 0, 0, out(), format, count, out(), data) || !data[0]) return [];
    const fits = count[0] > 0 && format[0] === (item === 'ulong' ? 32 : 8);
    const values = fits ? Array.from<bigint | number, number>(koffi.decode(data[0], item, count[0]), Number) : [];
    x.free(data[0]);
    return values;
  }
  const text = (window: number, name: string, encoding: 'utf8' | 'latin1') =>
    Buffer.from(property(window, name, 'uint8_t')).toString(encoding);

  function boundsOf(window: number): Box | undefined {
    const [width, height, left, top] = [out(), out(), out(), out()];
    if (!x.geometry(display, window, out(), out(), out(), width, height, out(), out())) return undefined;
    if (!x.translate(display, window, root, 0, 0, left, top, out())) return undefined;
    return { left: left[0], top: top[0], right: left[0] + width[0], bottom: top[0] + height[0] };
  }

  function placement(id: number): Placement | undefined {
    const bounds = boundsOf(id);
    return bounds && { bounds, shown: property(id, 'WM_STATE', 'ulong')[0] === NORMAL_STATE };
  }

  function parentOf(window: number): number {
    const parent = out();
    const children: [Pointer | null] = [null];
    if (x.tree(display, window, out(), parent, children, out()) && children[0]) x.free(children[0]);
    return parent[0];
  }

  const moveTo = (point: Point) => x.fakeMotion(display, -1, Math.floor(point.x), Math.floor(point.y), 0);
  const unturned = { x: 0, y: 0 };

  return {
    ...x11Keyboard(x, display),
    stampsInMs: true,
    notchPixels: NOTCH_PIXELS,
    windows() {
      const [manager = 0] = property(root, '_NET_SUPPORTING_WM_CHECK', 'ulong');
      if (!manager || !boundsOf(manager)) {
        throw new MirroirError('setup', `No window manager runs on the X display ${process.env.DISPLAY}`, {
          hint: 'Start one, such as openbox.',
        });
      }
      return property(root, '_NET_CLIENT_LIST', 'ulong').flatMap((id): WindowInfo[] => {
        const place = placement(id);
        const classes = text(id, 'WM_CLASS', 'latin1').split('\0').filter(Boolean).reverse();
        const programs = [...classes, ...executableOf(property(id, '_NET_WM_PID', 'ulong')[0])];
        const title = text(id, '_NET_WM_NAME', 'utf8') || text(id, 'WM_NAME', 'latin1');
        return place ? [{ ...place, id, title, programs, bundleId: text(id, '_GTK_APPLICATION_ID', 'utf8') || undefined }] : [];
      });
    },
    placement,
    hasFocus(id) {
      const focus = out();
      x.focus(display, focus, out());
      // 0 and 1 stand for no window and for whichever is under the pointer.
      for (let [window] = focus; window > 1; window = parentOf(window)) if (window === id) return true;
      return false;
    },
    isAt(id, point) {
      const screen = boundsOf(root);
      if (!screen || !contains(screen, point)) return false;
      const child = out();
      for (let window = root; window; [window] = child) {
        if (window === id) return true;
        if (!x.translate(display, root, window, Math.floor(point.x), Math.floor(point.y), out(), out(), child)) break;
      }
      return false;
    },
    isBusy: () => (inputState(x, display) & HELD) !== 0,
    activate(id) {
      x.sendEvent(display, root, 0, TO_WINDOW_MANAGER, {
        type: CLIENT_MESSAGE,
        window: id,
        messageType: atom('_NET_ACTIVE_WINDOW'),
        format: 32,
        data: [FROM_PAGER, ...Array(16).fill(0)],
      });
      x.sync(display, 1);
    },
    keepPainted(id) {
      x.redirect(display, id, 0);
      x.sync(display, 1);
    },
    atomically(work) {
      x.grabServer(display);
      try {
        return work();
      } finally {
        x.ungrabServer(display);
        x.sync(display, 1);
      }
    },
    pointer(action, point) {
      moveTo(point);
      if (action === 'down' || action === 'up') x.fakeButton(display, 1, Number(action === 'down'), 0);
      x.sync(display, 1);
    },
    wheel(point, by, phase) {
      if (phase === 'may_begin') Object.assign(unturned, { x: 0, y: 0 });
      moveTo(point);
      for (const [axis, back, forth] of [
        ['y', 4, 5],
        ['x', 6, 7],
      ] as const) {
        unturned[axis] += by[axis];
        while (Math.abs(unturned[axis]) > NOTCH_PIXELS / 2) {
          for (const down of [1, 0]) x.fakeButton(display, unturned[axis] > 0 ? back : forth, down, 0);
          unturned[axis] -= Math.sign(unturned[axis]) * NOTCH_PIXELS;
        }
      }
      x.sync(display, 1);
    },
  };
}
