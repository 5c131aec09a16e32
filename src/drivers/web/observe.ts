import type { ObservedInput } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import { clamp } from '../../core/geometry.ts';
import { MODIFIERS, type Modifier, type NamedKey } from '../../core/keys.ts';
import type { Progress } from '../../core/progress.ts';
import type { Tab } from './tab.ts';
import { makeMouseAFinger } from './touch.ts';

/** Scripts of this world share the page's events, and nothing else: the page can neither see nor call them. */
const WORLD = 'mirroir';
const BINDING = 'mirroirHeard';

/** Listens to the person's input. It reads nothing of the page's content, and cancels no event. */
const LISTENER = `{
  const send = (event, heard) => ${BINDING}(JSON.stringify({ ...heard, time: performance.timeOrigin + event.timeStamp }));
  const on = (target, type, handle, signal) =>
    target.addEventListener(type, (event) => event.isTrusted && handle(event), { capture: true, passive: true, signal });
  const placeOf = ({ clientX: x, clientY: y }) => {
    for (let view = window; view !== top; view = view.parent) {
      const frame = view.frameElement;
      const { left, top: above } = frame.getBoundingClientRect();
      x += left + frame.clientLeft;
      y += above + frame.clientTop;
    }
    const { offsetLeft, offsetTop, width, height } = top.visualViewport;
    return { x: (x - offsetLeft) / width, y: (y - offsetTop) / height };
  };

  on(window, 'touchstart', (start) => {
    if (start.touches.length > 1) return;
    const [first] = start.changedTouches;
    const lifted = new AbortController();
    send(start, { kind: 'down', point: placeOf(first) });
    // A touch's events go to the element that it began on, even once that has left the page.
    for (const type of ['touchmove', 'touchend', 'touchcancel']) {
      const follow = (event) => {
        const touch = [...event.changedTouches].find(({ identifier }) => identifier === first.identifier);
        if (!touch) return;
        send(event, { kind: type === 'touchmove' ? 'move' : 'up', point: placeOf(touch) });
        if (type !== 'touchmove') lifted.abort();
      };
      on(start.composedPath()[0], type, follow, lifted.signal);
    }
  });
  on(window, 'wheel', (event) => {
    const { width, height } = top.visualViewport;
    if (!event.ctrlKey) send(event, { kind: 'wheel', point: placeOf(event), by: { x: -event.deltaX / width, y: -event.deltaY / height } });
  });
  on(window, 'keydown', (event) => {
    const { key, metaKey, ctrlKey, altKey, shiftKey } = event;
    const altGraph = event.getModifierState('AltGraph');
    if (!event.isComposing) send(event, { kind: 'keydown', key, metaKey, ctrlKey, altKey, shiftKey, altGraph });
  });
  on(window, 'paste', (event) => send(event, { kind: 'text', text: event.clipboardData.getData('text/plain') }));
  addEventListener('compositionend', (event) => send(event, { kind: 'text', text: event.data }), true);
  if (window === top && globalThis.navigation) {
    on(navigation, 'navigate', (event) => {
      const backwards = event.navigationType === 'traverse' && event.destination.index < navigation.currentEntry.index;
      if (backwards && event.userInitiated) send(event, { kind: 'button', button: 'back' });
    });
  }
}`;

const NAMED = new Map<string, NamedKey>([
  ['Enter', 'return'],
  ['Tab', 'tab'],
  [' ', 'space'],
  ['Backspace', 'backspace'],
  ['Delete', 'forward_delete'],
  ['Escape', 'escape'],
  ['ArrowUp', 'up'],
  ['ArrowDown', 'down'],
  ['ArrowLeft', 'left'],
  ['ArrowRight', 'right'],
]);

type KeyDown = { key: string } & Record<'metaKey' | 'ctrlKey' | 'altKey' | 'shiftKey' | 'altGraph', boolean>;
type Heard = { time: number } & (({ kind: 'keydown' } & KeyDown) | ObservedInput);

function inputOfKey({ key, metaKey, ctrlKey, altKey, shiftKey, altGraph }: KeyDown, at: number): ObservedInput | undefined {
  const mac = process.platform === 'darwin';
  // Option on a Mac, like AltGr, makes characters.
  const plain = altGraph || !(metaKey || ctrlKey || (altKey && !mac));
  if (plain && [...key].length === 1) return { at, kind: 'text', text: key };
  // As in a step, command is the key that makes shortcuts on this computer.
  const held: Record<Modifier, boolean> = {
    command: mac ? metaKey : ctrlKey,
    control: mac && ctrlKey,
    option: altKey,
    shift: shiftKey,
  };
  const name = NAMED.get(key) ?? (/^[!-~]$/.test(key) ? key.toLowerCase() : undefined);
  // Pasting is heard as its text, and going back as the button.
  if (!name || (held.command && name === 'v') || (altKey && !mac && name === 'left')) return undefined;
  return { at, kind: 'key', press: { key: name, modifiers: MODIFIERS.filter((modifier) => held[modifier]) } };
}

/** Reports a person's input on the page. Meanwhile their mouse acts as a finger, as a scenario's touches will. */
export async function observe(
  progress: Progress,
  { cdp, page }: Tab,
  onInput: (input: ObservedInput) => void,
  onEnd: (error: Error) => void,
): Promise<() => Promise<void>> {
  // The event that arrived soonest after it happened tells best how the two clocks differ.
  let offset = Number.POSITIVE_INFINITY;
  const hear = ({ name, payload }: { name: string; payload: string }) => {
    if (name !== BINDING) return;
    const { time, ...heard }: Heard = JSON.parse(payload);
    offset = Math.min(offset, progress.now() - time);
    const at = time + offset;
    const input = heard.kind === 'keydown' ? inputOfKey(heard, at) : { ...heard, at };
    if (input && 'point' in input) input.point = { x: clamp(input.point.x, 0, 1), y: clamp(input.point.y, 0, 1) };
    if (input) onInput(input);
  };
  const closed = () => onEnd(new MirroirError('device_lost', 'The browser has closed'));
  cdp.on('Runtime.bindingCalled', hear);
  page.on('close', closed);
  await Promise.all([cdp.send('Runtime.enable'), cdp.send('Page.enable')]);
  await cdp.send('Runtime.addBinding', { name: BINDING, executionContextName: WORLD });
  const script = await cdp.send('Page.addScriptToEvaluateOnNewDocument', {
    source: LISTENER,
    worldName: WORLD,
    runImmediately: true,
  });
  await makeMouseAFinger(cdp);

  return async () => {
    page.off('close', closed);
    // The answer queues behind the events that the page has already sent.
    await cdp.send('Page.removeScriptToEvaluateOnNewDocument', script).catch(() => {});
    cdp.off('Runtime.bindingCalled', hear);
  };
}
