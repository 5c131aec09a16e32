{
  const { h, page, group, row, switchRow } = Demo;

  /** Rows that open a page of plain options, as `[label, icon, colour]`. */
  const SECTIONS = [
    [
      ['Notifications', 'bell', 'red'],
      ['Sounds', 'sound', 'pink'],
      ['Focus', 'moon', 'indigo'],
      ['Screen Time', 'clock', 'indigo'],
    ],
    [
      ['Control Center', 'sliders', 'gray'],
      ['Accessibility', 'person', 'blue'],
      ['Wallpaper', 'picture', 'teal'],
      ['Battery', 'battery', 'green'],
      ['Passcode', 'lock', 'red'],
      ['Emergency', 'bell', 'orange'],
      ['Privacy', 'shield', 'blue'],
    ],
    [
      ['App Library', 'grid', 'blue'],
      ['Wallet', 'card', 'ink'],
      ['Cloud Storage', 'cloud', 'teal'],
    ],
    [
      ['Contacts', 'person', 'gray'],
      ['Calendar', 'calendar', 'red'],
      ['Notes', 'pen', 'orange'],
      ['Reminders', 'check', 'blue'],
      ['Voice Memos', 'sound', 'ink'],
      ['Translate', 'chat', 'teal'],
      ['Maps', 'pin', 'green'],
      ['Compass', 'compass', 'ink'],
      ['Weather', 'sun', 'blue'],
      ['Health', 'heart', 'pink'],
      ['Fitness', 'target', 'green'],
      ['Shortcuts', 'layers', 'indigo'],
    ],
    [
      ['Music', 'music', 'pink'],
      ['Photos', 'picture', 'orange'],
      ['Camera', 'camera', 'gray'],
      ['Books', 'book', 'orange'],
      ['Podcasts', 'headphones', 'purple'],
      ['Games', 'shapes', 'indigo'],
    ],
    [
      ['Feedback', 'flag', 'purple'],
      ['Developer', 'code', 'gray'],
      ['Legal', 'book', 'gray'],
    ],
  ];
  const OPTIONS = { Developer: ['Show Touches', 'Network Logging'], Bluetooth: ['Discoverable'] };
  const USUAL_OPTIONS = ['Allow Alerts', 'Background Refresh', 'Show Suggestions'];

  /** The changes that follow from one switch: Airplane Mode takes Wi-Fi with it. */
  const switched = (key, on) => (key === 'airplane' ? { airplane: on, wifi: !on } : { [key]: on });

  const toggle = (view, label, key, tile) =>
    switchRow(label, {
      tile,
      on: view.state[key],
      change(on) {
        view.save(switched(key, on));
        for (const value of view.element.querySelectorAll('[data-shows]'))
          value.textContent = summaries(view.state)[value.dataset.shows];
      },
    });

  const summaries = ({ airplane, wifi, cellular, dark }) => ({
    wifi: wifi ? 'Studio' : 'Off',
    cellular: airplane || !cellular ? 'Off' : 'On',
    network: wifi ? 'Connected to Studio' : 'Not Connected',
    theme: dark ? 'Dark appearance is on' : 'Light appearance is on',
  });

  const summary = (view, key, selector = 'span') => {
    const element = h(selector, summaries(view.state)[key]);
    element.dataset.shows = key;
    return element;
  };

  const link = (view, label, screen, tile, value) => row(label, { tile, value, action: () => view.go(screen, label) });
  const optionLink = (view, [label, ...tile]) => link(view, label, 'options', tile.length > 0 && tile);
  const facts = (values) => group(Object.entries(values).map(([label, value]) => row(label, { value })));

  const screens = {
    main: (view) =>
      page(
        view,
        { title: 'Settings' },
        group(
          toggle(view, 'Airplane Mode', 'airplane', ['plane', 'orange']),
          link(view, 'Wi-Fi', 'wifi', ['wifi', 'blue'], summary(view, 'wifi')),
          optionLink(view, ['Bluetooth', 'link', 'blue']),
          link(view, 'Cellular', 'cellular', ['signal', 'green'], summary(view, 'cellular')),
        ),
        group(link(view, 'General', 'general', ['gear', 'gray']), link(view, 'Display', 'display', ['sun', 'blue'])),
        SECTIONS.map((section) => group(section.map((entry) => optionLink(view, entry)))),
      ),
    wifi: (view) => page(view, { title: 'Wi-Fi' }, group(toggle(view, 'Wi-Fi', 'wifi')), summary(view, 'network', 'p.note')),
    cellular: (view) =>
      page(view, { title: 'Cellular' }, group(toggle(view, 'Cellular Data', 'cellular'), toggle(view, 'Roaming', 'roaming'))),
    display: (view) =>
      page(view, { title: 'Display' }, group(toggle(view, 'Dark Mode', 'dark')), summary(view, 'theme', 'p.note')),
    general: (view) =>
      page(
        view,
        { title: 'General' },
        group(link(view, 'About', 'about'), optionLink(view, ['Software Update'])),
        group(['Date & Time', 'Keyboard', 'Fonts', 'Language & Region'].map((label) => optionLink(view, [label]))),
      ),
    about: (view) =>
      page(
        view,
        { title: 'About' },
        facts({ Name: 'Demo Phone', 'Software Version': '18.2', 'Model Name': 'Mirroir One', 'Serial Number': 'MR7K42X9' }),
        facts({ Songs: '312', Videos: '48', Capacity: '256 GB', Available: '183 GB' }),
      ),
    options(view) {
      const title = view.item ?? 'Developer';
      return page(
        view,
        { title },
        group((OPTIONS[title] ?? USUAL_OPTIONS).map((label) => toggle(view, label, `${title}/${label}`))),
      );
    },
  };

  Demo.apps.push({
    id: 'dev.mirroir.settings',
    name: 'Settings',
    tile: ['gear', 'gray'],
    initial: { dark: false, airplane: false, wifi: true, cellular: true },
    screens,
    switched,
  });
}
