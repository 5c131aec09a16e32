{
  const { animate, leave } = Demo;
  const stage = document.getElementById('stage');
  const ZOOMED_OUT = { opacity: 0, transform: 'scale(0.8)', borderRadius: '48px' };
  const IN_PLACE = { opacity: 1, transform: 'none' };
  const RIGHT = { transform: 'translateX(100%)' };
  const LEFT = { transform: 'translateX(-30%)' };
  /** The front app's open screens, the root first. Empty on the home screen. */
  let stack = [];
  let position = history.state?.position ?? 0;

  /** Apps that have been opened and not quit, the latest first. */
  Demo.running = [];
  Demo.frontApp = () => stack[0]?.app;

  /** Gives the browser's Back button one more entry to consume. */
  Demo.pushHistory = () => history.pushState({ position: ++position }, '');

  addEventListener('popstate', ({ state }) => {
    if (location.hash) return;
    const previous = position;
    position = state?.position ?? 0;
    if (position < previous) Demo.back();
  });

  const announce = () => {
    document.title = Demo.frontApp()?.name ?? 'Home';
    document.getElementById('home').inert = stack.length > 0;
    dispatchEvent(new Event('phonechange'));
  };

  const draw = (view) => {
    const scrolled = view.element.querySelector('.scroll')?.scrollTop ?? view.scrolled;
    view.element.replaceChildren(view.app.screens[view.screen](view));
    view.element.querySelector('.scroll:not(.chat)')?.scrollTo(0, scrolled);
  };

  /** What a screen is drawn from. Its navigation does nothing once it has left, as a delayed reaction may find. */
  const createView = (app, screen, item) => {
    const inFront =
      (action) =>
      (...values) =>
        stack.at(-1) === view && action(...values);
    const view = {
      app,
      screen,
      item,
      scrolled: 0,
      element: Demo.h('section.screen'),
      state: Demo.state(app),
      save: (changes) => Demo.save(app, changes),
      redraw: inFront(() => draw(view)),
      go: inFront((next, nextItem) => push(createView(app, next, nextItem))),
      back: inFront(() => Demo.back()),
      /** Goes on to a screen whose Back leads to the root, or that is the root. */
      finish: inFront((next, nextItem) => push(createView(app, next, nextItem), next === 'main' ? [] : stack.slice(0, 1))),
    };
    return view;
  };

  const show = (view, from) => {
    stage.append(view.element);
    draw(view);
    animate(view.element, [from, IN_PLACE]);
    announce();
  };

  const push = (view, below = stack) => {
    const covered = stack.at(-1);
    covered.scrolled = covered.element.querySelector('.scroll')?.scrollTop;
    Demo.hideKeyboard();
    leave(covered.element, [IN_PLACE, LEFT]);
    stack = [...below, view];
    Demo.pushHistory();
    show(view, RIGHT);
  };

  const pop = () => {
    const { element } = stack.pop();
    Demo.hideKeyboard();
    leave(Demo.styled(element, { 'z-index': 1 }), [IN_PLACE, RIGHT]);
    // A new element, because the old one may still be on its way out.
    show(Object.assign(stack.at(-1), { element: Demo.h('section.screen') }), LEFT);
  };

  const closeApp = () => {
    if (stack.length > 0) leave(stack.at(-1).element, [IN_PLACE, ZOOMED_OUT]);
    stack = [];
    announce();
  };

  Demo.home = () => {
    Demo.hideKeyboard();
    Demo.closeOverlays();
    closeApp();
  };

  Demo.back = () => {
    if (Demo.closeOverlay()) return;
    if (stack.length > 1) pop();
    else Demo.home();
  };

  Demo.launch = (app, screen = 'main', item = undefined) => {
    Demo.home();
    Demo.running = [app, ...Demo.running.filter((other) => other !== app)];
    stack = screen === 'main' ? [] : [createView(app, 'main')];
    stack.push(createView(app, screen, item));
    for (const _ of stack) Demo.pushHistory();
    show(stack.at(-1), ZOOMED_OUT);
  };

  Demo.quit = (app) => {
    Demo.running = Demo.running.filter((other) => other !== app);
    if (Demo.frontApp() === app) closeApp();
  };

  Demo.redraw = () => stack.at(-1)?.redraw();
}
