{
  const { h, icon, control, tile, fold } = Demo;

  const appButton = (app, look) =>
    control(h(`button.${look}`, tile(...app.tile), h('span', app.name)), app.name, () => Demo.launch(app));

  const widgets = () => [
    h('.widget.weather', h('b', 'Lisbon'), h('strong', '21°'), icon('sun'), h('span', 'Clear skies')),
    h('.widget.agenda', h('b', 'Tuesday'), h('strong', '14'), h('.event', h('b', 'Release review'), h('span', '10:30'))),
  ];

  Demo.drawHome = () => {
    const icons = (docked) => Demo.apps.filter((app) => Boolean(app.docked) === docked).map((app) => appButton(app, 'app'));
    const search = control(h('button.search-pill', icon('search'), 'Search'), 'Search', Demo.spotlight);
    document.getElementById('home').append(h('.apps', widgets(), icons(false)), search, h('.dock', icons(true)));
  };

  /** Apps whose name holds the query, those that start with it first. */
  const hits = (query) => {
    const place = (app) => fold(app.name).indexOf(fold(query));
    return fold(query) ? Demo.apps.filter((app) => place(app) >= 0).sort((a, b) => place(a) - place(b)) : [];
  };

  Demo.spotlight = () => {
    const results = h('.scroll');
    const submit = (query) => hits(query)[0] && Demo.launch(hits(query)[0]);
    const { element, input } = Demo.field('Search', { leading: 'search', submit });
    input.addEventListener('input', () => {
      const found = hits(input.value).map((app) => appButton(app, 'hit'));
      results.replaceChildren(h('h3', fold(input.value) && (found.length > 0 ? 'Top Hit' : 'No Results')), ...found);
    });
    Demo.closeOverlays();
    Demo.showOverlay(h('.system.spotlight', h('header', element, Demo.button('Cancel', Demo.closeOverlays)), results));
    input.focus({ preventScroll: true });
  };
}
