{
  const { h, icon } = Demo;
  const keyboard = document.getElementById('keyboard');
  const LAYOUTS = {
    lower: { rows: ['qwertyuiop', 'asdfghjkl', 'zxcvbnm'], side: ['shift', 'upper'], corner: ['123', 'digits'] },
    upper: { rows: ['QWERTYUIOP', 'ASDFGHJKL', 'ZXCVBNM'], side: ['shift', 'lower'], corner: ['123', 'digits'] },
    digits: { rows: ['1234567890', '-/:;()$&@"', ".,?!'"], side: ['#+=', 'symbols'], corner: ['ABC', 'lower'] },
    symbols: { rows: ['[]{}#%^*+=', '_\\|~<>`€£¥', ".,?!'"], side: ['123', 'digits'], corner: ['ABC', 'lower'] },
  };
  const isUp = () => document.body.classList.contains('typing');

  const key = (name, look, press, face = name) =>
    Demo.tappable(Object.assign(h(`button.${look}`, face), { ariaLabel: name, tabIndex: -1 }), () => {
      // The log would otherwise spell out a password.
      Demo.log(document.activeElement.type === 'password' ? 'key' : `key ${name}`);
      press();
    });

  const draw = (name) => {
    const { rows, side, corner } = LAYOUTS[name];
    // execCommand edits at the caret and fires input events, as a real keyboard does.
    const type = (text) => {
      document.execCommand('insertText', false, text);
      if (name === 'upper') draw('lower');
    };
    const [top, middle, bottom] = rows.map((row) => [...row].map((letter) => key(letter, 'key', () => type(letter))));
    const mode = ([label, next]) => key(label, 'key.special', () => draw(next), label === 'shift' ? icon('shift') : label);
    const erase = key('delete', 'key.special', () => document.execCommand('delete'), icon('erase'));
    const space = key('space', 'key.space', () => type(' '));
    const enter = key('return', 'key.special', () =>
      document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' })),
    );
    keyboard.replaceChildren(h('', top), h('', middle), h('', mode(side), bottom, erase), h('', mode(corner), space, enter));
  };

  Demo.hideKeyboard = () => document.activeElement?.blur();
  Demo.keyboardTop = () => (isUp() ? 1 - keyboard.offsetHeight / innerHeight : undefined);

  if (Demo.options.get('keyboard') === '1') {
    addEventListener('focusin', ({ target }) => {
      if (!target.matches('input')) return;
      draw('lower');
      document.body.classList.add('typing');
      target.closest('.scroll .field')?.scrollIntoView({ block: 'nearest' });
    });
    addEventListener('focusout', () => document.body.classList.remove('typing'));
  }
}
