{
  const { options, home, back, appSwitcher, spotlight } = Demo;
  const EDGE_DISTANCE = 40;
  const settings = Demo.findApp('Settings');
  const safari = Demo.findApp('Safari');

  const installed = (idOrName) => {
    const app = Demo.findApp(idOrName);
    if (!app) throw new Error(`No app "${idOrName}". The apps are ${Demo.apps.map(({ name }) => name).join(', ')}.`);
    return app;
  };

  const quit = (id) => {
    if (Demo.frontApp() === installed(id)) home();
    Demo.quit(installed(id));
  };

  /** Opens `<app>` or `<app>/<screen>`, and says whether there is such an app. */
  const openLink = (link) => {
    const [name, screen] = link.split('/');
    const app = Demo.findApp(name);
    if (app) Demo.launch(app, Object.hasOwn(app.screens, screen) ? screen : 'main');
    return Boolean(app);
  };

  // The fragment is dropped so that a reload shows the home screen and the same link works twice.
  const followFragment = () => {
    const [link = ''] = new URLSearchParams(location.hash.slice(1)).keys();
    history.replaceState(history.state, '', location.href.split('#')[0]);
    if (!openLink(link)) home();
  };

  window.phone = {
    apps: Demo.apps.map(({ id, name }) => ({ id, name })),
    events: Demo.events,
    launch: (idOrName) => Demo.launch(installed(idOrName)),
    currentApp: () => phone.apps.find(({ id }) => id === Demo.frontApp()?.id),
    home,
    back,
    appSwitcher,
    spotlight,
    quit,
    keyboardTop: Demo.keyboardTop,
    hideKeyboard: Demo.hideKeyboard,
    shake() {
      Demo.closeOverlays();
      Demo.sheet('Developer Menu', ['Reload', Demo.redraw], ['Report a Problem', () => Demo.toast('Report sent')]);
    },
    clearState(id) {
      quit(id);
      Demo.forget(installed(id));
    },
    openUrl(url) {
      if (!openLink(url.replace('://', '/'))) Demo.launch(safari, 'main', url);
    },
    setNetwork(mode) {
      const [, radio, position] = /^(airplane|wifi|cellular)_(on|off)$/.exec(mode) ?? [];
      if (!radio) throw new Error(`No network mode "${mode}". Use airplane, wifi or cellular with _on or _off.`);
      Demo.save(settings, settings.switched(radio, position === 'on'));
      if (Demo.frontApp() === settings) Demo.redraw();
    },
  };

  const SHORTCUTS = { 1: home, h: home, 2: appSwitcher, 3: spotlight, ' ': spotlight, l: safari.focusAddress };
  addEventListener('keydown', (event) => {
    const shortcut = (event.metaKey || event.ctrlKey) && SHORTCUTS[event.key.toLowerCase()];
    if (!shortcut) return;
    event.preventDefault();
    shortcut();
  });

  if (options.get('edges') === '1') {
    const edge = (side, name, action, distance) =>
      Demo.draggable(Demo.h(`.edge.${side}`), {
        end: (offset) => distance(offset) > EDGE_DISTANCE && Demo.activate(name, action),
      });
    document.body.append(
      edge('left', 'Back', back, ({ x }) => x),
      edge('bottom', 'Home', home, ({ y }) => -y),
    );
  }

  if (options.has('theme')) Demo.state(settings).dark = options.get('theme') === 'dark';
  Demo.drawHome();
  addEventListener('hashchange', followFragment);
  followFragment();
}
