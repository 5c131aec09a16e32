import { basename } from 'node:path';
import { contains } from '../../../core/geometry.ts';
import type { Control, Desktop, Placement } from '../desktop.ts';
import { loadApple, type Ref } from './apple.ts';
import { coreFoundation } from './core-foundation.ts';
import { macInput } from './mac-input.ts';
import { macLayout } from './mac-layout.ts';

const LIST = { all: 16, onScreen: 1 | 16 };
/** Stage Manager's thumbnails and an app's helper strips are narrower than this, in points. */
const SMALLEST_SIDE = 100;
const CONTROLS: Record<string, Control> = {
  AXButton: 'button',
  AXTextField: 'field',
  AXSecureTextField: 'field',
  AXStaticText: 'label',
  AXImage: 'label',
};
const DEEPEST_CONTROL = 8;
/** `kAXErrorAttributeUnsupported` and `kAXErrorNoValue`: an answer, where other errors are a failure to answer. */
const NO_SUCH_VALUE = [-25205, -25212];

export function openMac(): Desktop {
  const apple = loadApple();
  const cf = coreFoundation(apple);
  const systemWide = apple.createSystemWide();
  apple.setTimeout(systemWide, 1);

  /** Ordinary windows, or those that float above them, front to back. */
  const list = (options: number, floating = false) =>
    cf.scoped(() =>
      cf
        .items(cf.own(apple.copyWindows(options, 0)))
        .filter((entry) => Math.sign(cf.number(cf.field(entry, 'kCGWindowLayer'))) === Number(floating))
        .map((entry) => {
          const side = (key: string) => cf.number(cf.field(cf.field(entry, 'kCGWindowBounds'), key));
          const [left, top, width, height] = [side('X'), side('Y'), side('Width'), side('Height')];
          return {
            id: cf.number(cf.field(entry, 'kCGWindowNumber')),
            pid: cf.number(cf.field(entry, 'kCGWindowOwnerPID')),
            title: cf.text(cf.field(entry, 'kCGWindowName')),
            owner: cf.text(cf.field(entry, 'kCGWindowOwnerName')),
            bounds: { left, top, right: left + width, bottom: top + height },
            shown: cf.field(entry, 'kCGWindowIsOnscreen') === apple.yes && Math.min(width, height) >= SMALLEST_SIDE,
          };
        }),
    );
  const entryOf = (id: number) =>
    list(LIST.onScreen).find((entry) => entry.id === id) ?? list(LIST.all).find((entry) => entry.id === id);

  function programOf(pid: number): { executable: string; bundleId: string | undefined } {
    const buffer = Buffer.alloc(4096);
    const path = buffer.toString('utf8', 0, Math.max(0, apple.pathOfPid(pid, buffer, buffer.length)));
    const folder = /^(.*\.app)\/Contents\/MacOS\//.exec(path)?.[1];
    const bundleId = cf.scoped(() => {
      const url = folder ? cf.own(apple.createUrl(null, cf.name(folder), 0, 1)) : null;
      const bundle = url && cf.own(apple.createBundle(null, url));
      return cf.text(bundle && apple.bundleId(bundle));
    });
    return { executable: basename(path), bundleId: bundleId || undefined };
  }

  /** Undefined when the app does not answer. */
  function attribute(element: Ref | undefined, name: string): Ref | undefined {
    const value: [Ref] = [null];
    if (!element) return undefined;
    const error = apple.copyAttribute(element, cf.name(name), value);
    if (error) return NO_SUCH_VALUE.includes(error) ? null : undefined;
    return cf.own(value[0]);
  }

  function pidOf(element: Ref | undefined): number | undefined {
    const pid: [number] = [0];
    return element && apple.pidOf(element, pid) === 0 ? pid[0] : undefined;
  }

  /** Accessibility has no public window number, and some apps list their window only as the main one. */
  function elementsOf(id: number): { app: Ref; window: Ref } {
    const entry = entryOf(id);
    const app = entry ? cf.own(apple.createApp(entry.pid)) : null;
    const main = attribute(app, 'AXMainWindow') ?? null;
    const windows = [main, ...cf.items(attribute(app, 'AXWindows') ?? null)];
    return { app, window: windows.find((one) => one && cf.text(attribute(one, 'AXTitle') ?? null) === entry?.title) ?? main };
  }

  /** What the window's content view holds. An element that does not answer is listed as undefined. */
  function controlsOf(id: number): ({ element: Ref; kind: Control } | undefined)[] {
    const inside = (parent: Ref | undefined, depth: number): ReturnType<typeof controlsOf> => {
      const children = attribute(parent, 'AXChildren');
      if (children === undefined) return [undefined];
      return cf.items(children).flatMap((element) => {
        const role = attribute(element, 'AXRole');
        if (role === undefined) return [undefined];
        const kind = CONTROLS[cf.text(role)];
        if (kind) return [{ element, kind }];
        return depth < DEEPEST_CONTROL ? inside(element, depth + 1) : [undefined];
      });
    };
    return inside(cf.items(attribute(elementsOf(id).window, 'AXChildren') ?? null)[0], 0);
  }

  return {
    ...macInput(apple),
    ...macLayout(apple, cf),
    windows: () =>
      list(LIST.all)
        .filter(({ title, shown }) => title || shown)
        .map(({ pid, owner, ...window }) => {
          const { executable, bundleId } = programOf(pid);
          return { ...window, programs: [owner, executable], bundleId };
        }),
    placement: (id): Placement | undefined => entryOf(id),
    hasFocus: (id) =>
      cf.scoped(() => {
        const onScreen = list(LIST.onScreen);
        const own = onScreen.find((entry) => entry.id === id);
        if (!own || onScreen.find((entry) => entry === own || (entry.pid === own.pid && entry.shown)) !== own) return false;
        // The Mac's own Spotlight takes the keyboard while the app stays frontmost.
        if ((pidOf(attribute(systemWide, 'AXFocusedApplication')) ?? own.pid) !== own.pid) return false;
        return attribute(cf.own(apple.createApp(own.pid)), 'AXFrontmost') === apple.yes;
      }),
    isAt: (id, point) =>
      cf.scoped(() => {
        const onScreen = list(LIST.onScreen);
        const top = onScreen.find(({ bounds }) => contains(bounds, point));
        const displays: [number] = [0];
        apple.displaysAt(point, 1, Buffer.alloc(4), displays);
        if (top?.id !== id || displays[0] === 0) return false;
        // The Dock, banners and floating panels lie in other layers, mostly transparent; only a hit test tells.
        const above = list(LIST.onScreen, true).filter(({ pid, bounds }) => pid !== top.pid && contains(bounds, point));
        const hit: [Ref] = [null];
        if (above.length === 0 || apple.copyElementAt(systemWide, point.x, point.y, hit) !== 0) return true;
        const owner = pidOf(cf.own(hit[0]));
        return !above.some(({ pid }) => pid === owner);
      }),
    activate: (id) =>
      cf.scoped(() => {
        const { app, window } = elementsOf(id);
        if (app) apple.setAttribute(app, cf.name('AXFrontmost'), apple.yes);
        if (!window) return;
        if (attribute(window, 'AXMinimized') === apple.yes) apple.setAttribute(window, cf.name('AXMinimized'), apple.no);
        apple.perform(window, cf.name('AXRaise'));
      }),
    controls: (id) =>
      cf.scoped(() => {
        const controls = controlsOf(id);
        return controls.every((control) => control !== undefined) ? controls.map(({ kind }) => kind) : undefined;
      }),
    pressFirstButton: (id) =>
      cf.scoped(() => {
        const button = controlsOf(id).find((control) => control?.kind === 'button');
        if (button) apple.perform(button.element, cf.name('AXPress'));
      }),
    permissions: () => ({ accessibility: apple.isTrusted() !== 0, screenRecording: apple.mayCapture() }),
  };
}
