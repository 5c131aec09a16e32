import koffi from 'koffi';
import { MirroirError } from '../../../core/errors.ts';
import { library, type Pointer } from './native.ts';

const INSTALL = 'Install the X11 client libraries (Debian: apt-get install libx11-6 libxtst6 libxcomposite1 libxkbcommon0).';

/** Xlib and its extensions. An XID, atom or keysym is a `ulong`. */
export function loadXlib() {
  const x11 = library('libX11.so.6', INSTALL);
  const xtest = library('libXtst.so.6', INSTALL);
  const composite = library('libXcomposite.so.1', INSTALL);
  const xkb = library('libxkbcommon.so.0', INSTALL);
  // The default handler ends the process whenever a window closes between two requests.
  x11('void *XSetErrorHandler(void *handler)')(koffi.register(() => 0, koffi.pointer(koffi.proto('int', ['void *', 'void *']))));
  koffi.struct('XClientMessageEvent', {
    type: 'int',
    serial: 'ulong',
    sendEvent: 'int',
    display: 'void *',
    window: 'ulong',
    messageType: 'ulong',
    format: 'int',
    // Five are sent; the rest pads this to the size of an XEvent.
    data: koffi.array('long', 17),
  });
  const openDisplay = x11<Pointer | null>('void *XOpenDisplay(const char *name)');
  return {
    open(): Pointer {
      const display = openDisplay(null);
      if (display) return display;
      throw new MirroirError('setup', `Cannot open the X display ${process.env.DISPLAY}`, {
        hint: 'Check DISPLAY and XAUTHORITY. Without a screen, start Xvfb and a window manager such as openbox.',
      });
    },
    close: x11('int XCloseDisplay(void *display)'),
    sync: x11('int XSync(void *display, int discard)'),
    free: x11('int XFree(void *data)'),
    root: x11<number>('ulong XDefaultRootWindow(void *display)'),
    atom: x11<number>('ulong XInternAtom(void *display, const char *name, int onlyIfExists)'),
    hasExtension: x11<number>('int XQueryExtension(void *, const char *name, _Out_ int *, _Out_ int *, _Out_ int *)'),
    grabServer: x11('int XGrabServer(void *display)'),
    ungrabServer: x11('int XUngrabServer(void *display)'),
    property: x11<number>(
      'int XGetWindowProperty(void *, ulong window, ulong name, long offset, long length, int remove, ulong wantedType, _Out_ ulong *type, _Out_ int *format, _Out_ ulong *count, _Out_ ulong *left, _Out_ void **data)',
    ),
    geometry: x11<number>(
      'int XGetGeometry(void *, ulong window, _Out_ ulong *root, _Out_ int *x, _Out_ int *y, _Out_ uint *width, _Out_ uint *height, _Out_ uint *border, _Out_ uint *depth)',
    ),
    translate: x11<number>(
      'int XTranslateCoordinates(void *, ulong from, ulong to, int x, int y, _Out_ int *toX, _Out_ int *toY, _Out_ ulong *child)',
    ),
    tree: x11<number>(
      'int XQueryTree(void *, ulong, _Out_ ulong *root, _Out_ ulong *parent, _Out_ void **children, _Out_ uint *)',
    ),
    focus: x11('int XGetInputFocus(void *display, _Out_ ulong *window, _Out_ int *revert)'),
    queryPointer: x11(
      'int XQueryPointer(void *, ulong, _Out_ ulong *, _Out_ ulong *, _Out_ int *, _Out_ int *, _Out_ int *, _Out_ int *, _Out_ uint *state)',
    ),
    sendEvent: x11('int XSendEvent(void *display, ulong window, int propagate, long mask, XClientMessageEvent *event)'),
    keycodeRange: x11('int XDisplayKeycodes(void *display, _Out_ int *first, _Out_ int *last)'),
    lookUpKeysym: x11('int XkbLookupKeySym(void *display, uint8_t code, uint state, _Out_ uint *used, _Out_ ulong *keysym)'),
    keysymNamed: x11<number>('ulong XStringToKeysym(const char *name)'),
    keycodeOf: x11<number>('uint8_t XKeysymToKeycode(void *display, ulong keysym)'),
    remapKeys: x11('int XChangeKeyboardMapping(void *display, int first, int perCode, ulong *keysyms, int count)'),
    fakeKey: xtest('int XTestFakeKeyEvent(void *display, uint code, int down, ulong delay)'),
    fakeButton: xtest('int XTestFakeButtonEvent(void *display, uint button, int down, ulong delay)'),
    fakeMotion: xtest('int XTestFakeMotionEvent(void *display, int screen, int x, int y, ulong delay)'),
    redirect: composite('void XCompositeRedirectWindow(void *display, ulong window, int update)'),
    codePointOf: xkb<number>('uint32_t xkb_keysym_to_utf32(uint32_t keysym)'),
  };
}

export type Xlib = ReturnType<typeof loadXlib>;

/** A place for a C function to write a number. */
export const out = (): [number] => [0];

/** The core state mask: modifiers, buttons and the keyboard group. */
export function inputState(x: Xlib, display: Pointer): number {
  const state = out();
  x.queryPointer(display, x.root(display), out(), out(), out(), out(), out(), out(), state);
  return state[0];
}
