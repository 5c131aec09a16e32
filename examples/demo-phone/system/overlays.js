{
  const { h, animate, leave, button } = Demo;
  const FADE = [{ opacity: 0 }, { opacity: 1 }];
  const TOAST_MS = 1600;
  const toasts = document.getElementById('toasts');
  const open = [];

  const changed = () => {
    document.getElementById('stage').inert = open.length > 0;
    dispatchEvent(new Event('phonechange'));
  };

  Demo.frontOverlay = () => open.at(-1);

  Demo.showOverlay = (element) => {
    Demo.hideKeyboard();
    toasts.replaceChildren();
    open.push(element);
    document.getElementById('overlays').append(element);
    animate(element, FADE);
    Demo.pushHistory();
    changed();
  };

  /** Closes an overlay, by default the front one, and says whether it was open. */
  Demo.closeOverlay = (element = open.at(-1)) => {
    if (!open.includes(element)) return false;
    open.splice(open.indexOf(element), 1);
    Demo.hideKeyboard();
    leave(element, FADE.toReversed());
    changed();
    return true;
  };

  Demo.closeOverlays = () => {
    toasts.replaceChildren();
    while (Demo.closeOverlay());
  };

  /** Choices are `[label, action, look]`; each closes the panel first. */
  const ask = (kind, from, text, choices) => {
    const buttons = choices.map(([label, action, look]) => button(label, () => Demo.closeOverlay(scrim) && action?.(), look));
    const panel = Object.assign(h(`.${kind}`, text, h('.choices', buttons)), { role: 'dialog' });
    const backdrop = h('.backdrop');
    const scrim = h('.scrim', backdrop, panel);
    if (kind === 'sheet') Demo.control(backdrop, 'Dismiss', () => Demo.closeOverlay(scrim));
    Demo.showOverlay(scrim);
    animate(panel, [{ transform: from }, { transform: 'none' }]);
  };

  Demo.dialog = (title, message, confirm) =>
    ask('dialog', 'scale(1.1)', [h('h2', title), h('p', message)], [['Cancel'], confirm]);

  Demo.sheet = (title, ...choices) => ask('sheet', 'translateY(100%)', h('h2', title), [...choices, ['Cancel']]);

  Demo.toast = (message) => {
    const toast = h('.toast', message);
    toasts.replaceChildren(toast);
    animate(toast, FADE);
    setTimeout(() => leave(toast, FADE.toReversed()), TOAST_MS);
  };
}
