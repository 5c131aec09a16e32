{
  const { options } = Demo;
  const SLOP = 8;
  const HOLD_MS = 500;
  const actions = new WeakMap();
  let posted = Promise.resolve();
  let reacted = Promise.resolve();
  let seed = Number(options.get('seed') ?? 1) >>> 0;
  // A drag or a long press ends in a click that is not a tap.
  let consumed = false;

  Demo.events = [];
  Demo.log = (name) => {
    Demo.events.push(name);
    const url = options.get('log');
    // Chained so that they arrive in order; the phone goes on working if the listener has gone.
    if (url) posted = posted.then(() => fetch(url, { method: 'POST', mode: 'no-cors', body: name })).catch(() => {});
  };

  const random = () => {
    seed = (seed + 0x9e3779b9) >>> 0;
    const mixed = Math.imul(seed ^ (seed >>> 16), 0x85ebca6b);
    return (Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 0) / 2 ** 32;
  };

  /** Logs an activation at once and reacts after the configured delay, in the order of the inputs. */
  Demo.activate = (name, action) => {
    Demo.log(name);
    const wait = Number(options.get('delay')) + random() * Number(options.get('jitter'));
    if (!wait) return action();
    const due = new Promise((resolve) => setTimeout(resolve, wait));
    reacted = Promise.all([reacted, due]).then(action).catch(reportError);
  };

  /** Makes an element take taps; `onTap` does its own logging. */
  Demo.tappable = (element, onTap) => {
    element.dataset.control = '';
    actions.set(element, onTap);
    return element;
  };

  Demo.control = (element, name, action) => {
    element.ariaLabel = name;
    return Demo.tappable(element, () => Demo.activate(name, action));
  };

  /** Follows the pointer of a `pointerdown`. Handlers get the offset from its start and the event. */
  const follow = (down, { move, end, cancel }) => {
    const stop = new AbortController();
    let moved = false;
    const on = (type, handle) =>
      addEventListener(
        type,
        (event) => {
          if (event.pointerId === down.pointerId)
            handle({ x: event.clientX - down.clientX, y: event.clientY - down.clientY }, event);
        },
        { signal: stop.signal },
      );
    on('pointermove', (offset, event) => {
      moved ||= Math.hypot(offset.x, offset.y) > SLOP;
      if (!moved) return;
      consumed = true;
      move?.(offset, event);
    });
    on('pointerup', (offset, event) => {
      stop.abort();
      if (moved) end?.(offset, event);
      else cancel?.();
    });
    on('pointercancel', () => {
      stop.abort();
      cancel?.();
    });
  };

  /** `axis` is the direction that the element takes for itself; the other still scrolls. */
  Demo.draggable = (element, handlers, axis = 'xy') => {
    element.dataset.drag = axis;
    let taken = false;
    const move = (offset, event) => {
      taken ||= axis.includes(Math.abs(offset.x) > Math.abs(offset.y) ? 'x' : 'y');
      handlers.move?.(offset, event);
    };
    element.addEventListener('pointerdown', (down) => {
      taken = false;
      handlers.start?.(down);
      follow(down, { ...handlers, move });
    });
    // Left alone, Chromium ends the drag in an unseen fling and spends the next tap on stopping it.
    element.addEventListener('touchmove', (event) => taken && event.cancelable && event.preventDefault(), { passive: false });
    return element;
  };

  Demo.holdable = (element, name, action) => {
    element.addEventListener('pointerdown', (down) => {
      const timer = setTimeout(() => {
        consumed = true;
        Demo.activate(name, action);
      }, HOLD_MS);
      const cancel = () => clearTimeout(timer);
      follow(down, { move: cancel, cancel });
    });
    return element;
  };

  const scrollWithMouse = (down) => {
    const list = down.target.closest('.scroll');
    if (!list || down.target.closest('input, [data-drag="xy"]')) return;
    const { scrollLeft, scrollTop } = list;
    follow(down, { move: ({ x, y }) => list.scrollTo(scrollLeft - x, scrollTop - y) });
  };

  addEventListener(
    'pointerdown',
    (down) => {
      consumed = false;
      if (down.pointerType === 'mouse' && down.button === 0) scrollWithMouse(down);
    },
    true,
  );

  // A change of focus on the way down would move the keyboard, and with it the control under the finger.
  addEventListener('mousedown', (event) => {
    if (!event.target.matches('input:focus')) event.preventDefault();
  });
  addEventListener('contextmenu', (event) => event.preventDefault());

  addEventListener('click', (event) => {
    if (consumed && event.detail > 0) return;
    const control = event.target.closest('[data-control]');
    if (control) return actions.get(control)(event);
    Demo.log('(nothing)');
    if (!event.target.closest('#keyboard')) Demo.hideKeyboard();
  });
}
