{
  const { h, page, control, button, iconButton } = Demo;
  const THREADS = [
    {
      name: 'Book Club',
      tile: ['book', 'orange'],
      when: '9:12',
      received: ['Chapter nine was a surprise', 'Are we still on for tonight?'],
    },
    { name: 'Running Crew', tile: ['heart', 'pink'], when: '7:48', received: ['Easy pace along the river today'] },
    { name: 'Release Team', tile: ['code', 'indigo'], when: 'Monday', received: ['The beta is out', 'No crashes so far'] },
    { name: 'Family', tile: ['star', 'green'], when: 'Sunday', received: ['Lunch is at one, bring dessert'] },
    { name: 'Parcel Updates', tile: ['bag', 'teal'], when: 'Friday', received: ['Your pickup code is 482913'] },
  ];
  const sentTo = (view, thread) => view.state[thread.name] ?? [];

  const entry = (view, thread) => {
    const latest = sentTo(view, thread).at(-1) ?? thread.received.at(-1);
    const text = h('.text', h('.top', h('b', thread.name), h('time', thread.when)), h('p', latest));
    return control(h('button.entry.thread', Demo.tile(...thread.tile), text), thread.name, () => view.go('thread', thread));
  };

  const conversation = (view) => {
    const thread = view.item ?? THREADS[0];
    const bubbles = h('.bubbles');
    // Only the bubbles are drawn again, so that the field keeps its focus.
    const show = (sent) => {
      bubbles.replaceChildren(
        ...thread.received.map((text) => h('p.bubble', text)),
        ...sent.map((text) => h('p.bubble.mine', text)),
        h('p.receipt', sent.length > 0 && 'Delivered'),
      );
      bubbles.lastChild.scrollIntoView({ block: 'nearest' });
    };
    const keep = (sent) => {
      view.save({ [thread.name]: sent });
      show(sent);
    };
    const send = () => {
      if (input.value.trim()) keep([...sentTo(view, thread), input.value]);
      input.value = '';
    };
    const { element, input } = Demo.field('Text Message', { submit: send });
    const clear = () =>
      Demo.dialog('Tidy this chat?', 'What you sent will be erased.', ['Delete', () => keep([]), 'link.danger']);
    const footer = [element, iconButton('send', 'Send', send, 'round')];
    show(sentTo(view, thread));
    return page(view, { title: thread.name, look: 'chat', action: button('Clear', clear), footer }, bubbles);
  };

  const main = (view) => page(view, { title: 'Messages', look: 'plain' }, ...THREADS.map((thread) => entry(view, thread)));

  Demo.apps.push({
    id: 'dev.mirroir.messages',
    name: 'Messages',
    tile: ['chat', 'green'],
    docked: true,
    screens: { main, thread: conversation },
  });
}
