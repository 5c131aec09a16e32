{
  const { h, notice } = Demo;

  // Nothing is fetched: the page only names the address that it was given.
  const main = (view) => {
    const content = h('.scroll');
    const show = (url) => {
      view.item = url;
      content.replaceChildren(url ? notice(['check', 'green'], 'Page loaded', url) : notice(['compass', 'sky'], 'Start Page'));
    };
    const submit = (url) => {
      Demo.hideKeyboard();
      show(url.trim());
    };
    const { element, input } = Demo.field('Enter address', { value: view.item, leading: 'search', submit });
    input.addEventListener('focus', () => input.select());
    show(view.item);
    return h('.page.grouped', h('header.address', element, Demo.iconButton('reload', 'Reload', view.redraw)), content);
  };

  const focusAddress = () => document.querySelector('.screen:not([inert]) .address input')?.focus({ preventScroll: true });

  Demo.apps.push({
    id: 'dev.mirroir.safari',
    name: 'Safari',
    tile: ['compass', 'sky'],
    docked: true,
    screens: { main },
    focusAddress,
  });
}
