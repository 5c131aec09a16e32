// Browsers refuse modules from file://, so the scripts share this one namespace.
window.Demo = { options: new URLSearchParams(location.search), apps: [] };
{
  const states = new Map();
  const storageKey = (app) => `demo-phone:${app.id}`;

  /** Builds an element from `tag.class.class`. Strings become text nodes, never markup. */
  Demo.h = (selector, ...children) => {
    const [tag, ...classes] = selector.split('.');
    const element = document.createElement(tag || 'div');
    element.classList.add(...classes);
    element.append(...children.flat().filter(Boolean));
    return element;
  };

  Demo.styled = (element, properties) => {
    for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value);
    return element;
  };

  Demo.animate = (element, frames) =>
    new Promise((resolve) => {
      const animation = element.animate(frames, { duration: 200, easing: 'cubic-bezier(0.2, 0.7, 0.3, 1)' });
      animation.onfinish = animation.oncancel = resolve;
    });

  /** Removes an element after an exit animation, during which it takes no input. */
  Demo.leave = (element, frames) => {
    element.inert = true;
    Demo.animate(element, frames).then(() => element.remove());
  };

  Demo.fold = (text) => text.normalize('NFD').replace(/\p{M}/gu, '').trim().toLowerCase();

  Demo.findApp = (idOrName) => Demo.apps.find(({ id, name }) => id === idOrName || Demo.fold(name) === Demo.fold(idOrName));

  // A browser may deny storage, and then state lasts until the page is reloaded.
  const withStorage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return undefined;
    }
  };

  Demo.state = (app) => {
    if (!states.has(app)) {
      const saved = withStorage((storage) => JSON.parse(storage.getItem(storageKey(app))));
      states.set(app, { ...structuredClone(app.initial), ...saved });
    }
    return states.get(app);
  };

  Demo.save = (app, changes) => {
    const state = Object.assign(Demo.state(app), changes);
    withStorage((storage) => storage.setItem(storageKey(app), JSON.stringify(state)));
    dispatchEvent(new Event('phonechange'));
  };

  Demo.forget = (app) => {
    states.delete(app);
    withStorage((storage) => storage.removeItem(storageKey(app)));
    dispatchEvent(new Event('phonechange'));
  };
}
