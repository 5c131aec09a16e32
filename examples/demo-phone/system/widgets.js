{
  const { h, icon, control } = Demo;

  /** `look` is a list of classes such as `primary` or `pill.danger`. */
  Demo.button = (label, action, look = 'link') => control(h(`button.${look}`, label), label, action);

  Demo.iconButton = (name, label, action, look = 'link') => control(h(`button.icon-only.${look}`, icon(name)), label, action);

  /** A screen's frame: a large title on an app's root, otherwise a bar with Back. */
  Demo.page = (view, { title, back = [icon('back'), 'Back'], action, footer, look = 'grouped' }, ...content) => {
    const heading = h('h1', title);
    const header =
      view.screen === 'main'
        ? h('header.large', heading, action)
        : h('header.bar', control(h('button.link', back), 'Back', view.back), heading, action);
    return h(`.page.${look}`, header, h(look === 'chat' ? '.scroll.chat' : '.scroll', ...content), footer && h('footer', footer));
  };

  Demo.group = (...rows) => h('.group', ...rows);

  /** A list row, which leads somewhere if it has an `action`. */
  Demo.row = (label, { tile, value, action } = {}) => {
    const line = h('.line', h('span.label', label), value && h('span.value', value), action && icon('next'));
    const row = h(action ? 'button.row' : '.row', tile && Demo.tile(...tile), line);
    return action ? control(row, label, action) : row;
  };

  Demo.switchRow = (label, { tile, on, change }) => {
    const row = h('button.row', tile && Demo.tile(...tile), h('.line', h('span.label', label), h('span.switch')));
    Object.assign(row, { role: 'switch', ariaChecked: String(Boolean(on)) });
    return control(row, label, () => {
      const next = row.ariaChecked !== 'true';
      row.ariaChecked = String(next);
      change(next);
    });
  };

  /** A text field. Return calls `submit` with its text. The label is a placeholder unless `captioned`. */
  Demo.field = (label, { type = 'text', value = '', captioned, leading, submit } = {}) => {
    const input = Object.assign(h('input'), { type, value, ariaLabel: label, autocomplete: 'off', spellcheck: false });
    input.setAttribute('autocapitalize', 'off');
    if (!captioned) input.placeholder = label;
    input.addEventListener('keydown', ({ key, isComposing }) => {
      if (key !== 'Enter' || isComposing || !submit) return;
      const text = input.value;
      Demo.activate('Return', () => submit(text));
    });
    const element = captioned ? h('.field.captioned', h('span', label), input) : h('.field', leading && icon(leading), input);
    // Focus is never delayed, so that the keys which follow a tap are not lost.
    Demo.tappable(element, () => {
      Demo.log(label);
      input.focus({ preventScroll: true });
    });
    return { element, input };
  };

  /** A centred icon, heading and explanation. */
  Demo.notice = (tile, heading, ...lines) =>
    h(
      '.notice',
      Demo.tile(...tile),
      h('h2', heading),
      lines.map((line) => h('p', line)),
    );
}
