{
  const { h, page, group, row, button, styled, draggable, activate } = Demo;
  const DOUBLE_TAP_MS = 400;
  const LOADING_MS = 1500;
  const SWIPE_DISTANCE = 50;
  const SLIDES = [
    ['Mountains', 'indigo'],
    ['Coast', 'teal'],
    ['Desert', 'orange'],
  ];

  // Each exercise gets `say`, which shows its result, and returns its controls.
  const doubleTap = (say) => {
    let previous = -Infinity;
    let count = 0;
    return Demo.tappable(h('button.pad', Demo.icon('target'), 'Tap twice'), ({ timeStamp }) => {
      const double = timeStamp - previous < DOUBLE_TAP_MS;
      previous = double ? -Infinity : timeStamp;
      if (double) activate('Double tap', () => say(`Double taps: ${++count}`));
      else Demo.log('Tap twice');
    });
  };

  const longPress = (say) => {
    const menu = () =>
      Demo.sheet('Quick actions', ...['Copy', 'Share', 'Rename'].map((label) => [label, () => say(`You chose ${label}`)]));
    const pad = Demo.control(h('button.pad', Demo.icon('clock'), 'Hold me'), 'Hold me', () => say('Too short'));
    return Demo.holdable(pad, 'Long press', menu);
  };

  const dragAndDrop = (say) => {
    const parcel = h('.parcel', 'Parcel');
    const basket = h('.basket', 'Basket');
    const cancel = () => styled(parcel, { transform: 'none' });
    const move = ({ x, y }) => styled(parcel, { transform: `translate(${x}px, ${y}px)` });
    const end = (_, { clientX, clientY }) => {
      const inside = document.elementsFromPoint(clientX, clientY).includes(basket);
      cancel();
      activate(inside ? 'Drop' : 'Missed drop', () => say(inside ? 'Delivered' : 'Missed'));
    };
    return h('.yard', draggable(parcel, { move, end, cancel }), basket);
  };

  const drawing = (say) => {
    const canvas = h('canvas.paper');
    const pen = canvas.getContext('2d');
    let strokes = 0;
    const point = ({ clientX, clientY }) => {
      const { left, top, width, height } = canvas.getBoundingClientRect();
      return [((clientX - left) / width) * canvas.width, ((clientY - top) / height) * canvas.height];
    };
    const start = (down) => {
      if (strokes === 0) Object.assign(canvas, { width: canvas.offsetWidth * 2, height: canvas.offsetHeight * 2 });
      Object.assign(pen, { lineWidth: 10, lineCap: 'round', lineJoin: 'round', strokeStyle: '#8b5cf6' });
      pen.beginPath();
      pen.moveTo(...point(down));
    };
    const move = (_, event) => {
      pen.lineTo(...point(event));
      pen.stroke();
    };
    const end = () => {
      const result = `Strokes: ${++strokes}`;
      activate('Stroke', () => say(result));
    };
    return draggable(canvas, { start, move, end });
  };

  const carousel = (say) => {
    const track = h('.track', ...SLIDES.map(([name, color]) => styled(h('.slide', name), { '--tint': `var(--${color})` })));
    let index = 0;
    const move = ({ x }) => styled(track, { transition: 'none', transform: `translateX(calc(${-100 * index}% + ${x}px))` });
    const turn = (by) => {
      index = Math.max(0, Math.min(SLIDES.length - 1, index + by));
      styled(track, { transition: '', transform: `translateX(${-100 * index}%)` });
      say(`Slide ${index + 1} of ${SLIDES.length}`);
    };
    const cancel = () => turn(0);
    const end = ({ x }) =>
      Math.abs(x) < SWIPE_DISTANCE ? cancel() : activate(x < 0 ? 'Swipe left' : 'Swipe right', () => turn(-Math.sign(x)));
    turn(0);
    return draggable(h('.carousel', track), { move, end, cancel }, 'x');
  };

  const loader = (say) => {
    const load = () => {
      say(h('span.spinner'), 'Loading');
      setTimeout(() => say('Report ready'), LOADING_MS);
    };
    return button('Fetch report', load, 'primary');
  };

  const textField = (say) => {
    const { element, input } = Demo.field('Note', { captioned: true, value: 'Old draft', submit: Demo.hideKeyboard });
    const count = () => say(input.value ? `Characters: ${[...input.value].length}` : 'Field is empty');
    input.addEventListener('input', count);
    count();
    return element;
  };

  const favourite = (say) => {
    const choices = [
      ['heart', 'Liked'],
      ['star', 'Starred'],
      ['bell', 'Subscribed'],
    ];
    return h('.icons', ...choices.map(([name, result]) => Demo.iconButton(name, name, () => say(result), 'round')));
  };

  const EXERCISES = [
    ['double-tap', 'Double Tap', ['target', 'blue'], doubleTap],
    ['long-press', 'Long Press', ['clock', 'orange'], longPress],
    ['drag', 'Drag and Drop', ['move', 'green'], dragAndDrop],
    ['draw', 'Drawing Pad', ['pen', 'purple'], drawing],
    ['carousel', 'Carousel', ['picture', 'teal'], carousel],
    ['loader', 'Slow Loader', ['reload', 'indigo'], loader],
    ['field', 'Text Field', ['book', 'gray'], textField],
    ['icons', 'Icon Buttons', ['heart', 'pink'], favourite],
  ];

  const screens = {
    main: (view) =>
      page(
        view,
        { title: 'Playground' },
        group(EXERCISES.map(([screen, title, tile]) => row(title, { tile, action: () => view.go(screen) }))),
      ),
  };
  for (const [screen, title, , build] of EXERCISES) {
    screens[screen] = (view) => {
      const result = h('output', 'Nothing yet');
      const controls = build((...content) => result.replaceChildren(...content));
      return page(view, { title }, h('.exercise', result, controls));
    };
  }

  Demo.apps.push({ id: 'dev.mirroir.playground', name: 'Playground', tile: ['shapes', 'pink'], screens });
}
