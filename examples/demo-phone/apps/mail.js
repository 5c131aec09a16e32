{
  const { h, page, control, button, iconButton } = Demo;
  const LETTERS = [
    {
      sender: 'Build Server',
      subject: 'Nightly build passed',
      body: 'All 214 checks were green. The build took eleven minutes.',
    },
    {
      sender: 'Travel Desk',
      subject: 'Your train on Friday',
      body: 'Coach 4, seat 52. The train leaves at 8:15.',
      flagged: true,
    },
    { sender: 'City Library', subject: 'Your book is ready', body: 'We will keep it at the front desk for one week.' },
    { sender: 'Garden Centre', subject: 'Spring opening hours', body: 'We are open until seven every day in April.', read: true },
    {
      sender: 'Design Team',
      subject: 'New icons to review',
      body: 'The second round of icons is in the shared folder.',
      read: true,
    },
  ];

  const entry = (view, letter) => {
    const open = () => {
      letter.read = true;
      view.save();
      view.go('message', letter);
    };
    const top = h(
      '.top',
      h('b', letter.sender),
      !letter.read && h('span.badge', 'Unread'),
      letter.flagged && letter.read && Demo.icon('flag'),
    );
    return control(h('button.entry', h('.text', top, h('span', letter.subject), h('p', letter.body))), letter.sender, open);
  };

  const screens = {
    main(view) {
      const entries = view.state.letters.map((letter) => entry(view, letter));
      return page(
        view,
        { title: 'Inbox', look: 'plain' },
        entries.length > 0 ? entries : Demo.notice(['mail', 'blue'], 'All done'),
      );
    },
    message(view) {
      const letter = view.item ?? view.state.letters[0] ?? LETTERS[0];
      const remove = (message) => () => {
        view.save({ letters: view.state.letters.filter((other) => other !== letter) });
        view.back();
        Demo.toast(message);
      };
      const footer = [
        button('Archive', remove('Message archived'), 'primary'),
        iconButton('trash', 'Delete', remove('Message deleted')),
      ];
      return page(
        view,
        // The arrow is a character here, because scenarios name this button "< Back".
        { back: '< Back', look: 'plain', footer },
        h(
          'article',
          h('h2', letter.subject),
          letter.flagged && h('span.badge.flagged', 'Flagged'),
          h('dl', h('dt', 'From'), h('dd', letter.sender), h('dt', 'To'), h('dd', 'demo@example.com')),
          h('p', letter.body),
        ),
      );
    },
  };

  Demo.apps.push({
    id: 'dev.mirroir.mail',
    name: 'Mail',
    tile: ['mail', 'blue'],
    docked: true,
    initial: { letters: LETTERS },
    screens,
  });
}
