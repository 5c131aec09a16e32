const about = { app: 'settings', steps: ['tap: General', 'tap: About', 'assert_visible: Model Name'] };
const addLamp = 'tap: { text: Add, right_of: Desk Lamp }';
const buy = {
  app: 'shop',
  steps: [addLamp, 'tap: Cart', 'wait_for: $32.50', 'tap: Checkout', 'tap: Place Order', 'wait_for: Thank you'],
};
const fillIn = ['tap: Email', 'type: demo@example.com', 'tap: Password', 'type: correct-horse-42'];
const signIn = { app: 'login', steps: [...fillIn, 'tap: Sign In', 'wait_for: Welcome'] };
const send = { app: 'messages', steps: ['tap: Book Club', 'tap: Text Message', 'type: See you', 'press_key: return'] };
const inSettings = (...steps) => ({ app: 'settings', steps });
const launched = { steps: ['launch: Settings', ...about.steps] };

const RATE = "Demo.dialog('Rate this app', 'It takes a minute.', ['Not Now'])";
const slowly = (...shown) => `(go) => { const wait = pane('', ${shown}); setTimeout(() => (wait.remove(), go()), 9000); }`;

/**
 * By cause: `[name, flow, script, options]`. A `compiled` one is compiled before it is broken. One that `mends` must
 * come with an edit that makes it pass; a `hopeless` app passes with none.
 * The explanation `says` that. The `quick` one of each cause names the step that fails.
 */
const BY_CAUSE = {
  label_changed: [
    ['renamed', about, "rename('General', 'Basics')", { compiled: true, mends: true, says: 'Basics', quick: 0 }],
    ['renamed-deeper', about, "rename('About', 'Device Info')", { compiled: true, mends: true, says: 'Device Info' }],
    ['renamed-dark', about, "rename('Model Name', 'Product')", { compiled: true, mends: true, query: '&theme=dark' }],
    ['renamed-in-dialog', buy, "rename('Place Order', 'Buy Now')", { compiled: true, mends: true, says: 'Buy Now' }],
    ['renamed-anchor', buy, "rename('Desk Lamp', 'Reading Light')", { compiled: true, mends: true, says: 'Reading Light' }],
    ['renamed-button', buy, "rename('Checkout', 'Pay now')", { compiled: true, mends: true }],
    ['synonym', signIn, "rename('Sign In', 'Log In')", { mends: true, says: 'Log In' }],
    ['typo', inSettings('wait_for: Genral', 'tap: Genral', 'wait_for: About'), '', { mends: true, says: 'General' }],
    ['other-value', inSettings('tap: General', 'tap: About', 'assert_visible: 312 GB'), '', { mends: true }],
    ['renamed-far-down', inSettings('scroll_to: Podcasts'), "rename('Podcasts', 'Podcast')", { mends: true }],
  ],
  covered: [
    ['rating', about, `loaded(() => ${RATE})`, { mends: true, says: 'Rate this app', quick: 0 }],
    ['rating-later', about, `rewire('General', (go) => (go(), ${RATE}))`, { compiled: true, mends: true }],
    [
      'sheet-dark',
      about,
      'loaded(() => phone.shake())',
      { compiled: true, mends: true, query: '&theme=dark', says: 'Developer Menu' },
    ],
    [
      'error-dialog',
      buy,
      "rewire('Place Order', () => Demo.dialog('Card declined', 'Try another.', ['OK']))",
      { says: 'Card declined' },
    ],
    [
      'banner',
      buy,
      `rewire('Cart', (go) => {
        go();
        const close = Demo.button('Got it', () => banner.remove());
        const banner = pane('top:auto;height:130px', 'We use cookies to improve the shop', close);
      })`,
      { compiled: true, mends: true, says: 'cookies' },
    ],
    ['keyboard', signIn, "style('.form button { margin-top: 330px }')", { query: '&keyboard=1', says: 'keyboard' }],
  ],
  input_had_no_effect: [
    ['dead-row', about, "rewire('General', () => {})", { says: 'tap "General"', quick: 1 }],
    ['dead-row-compiled', about, "rewire('About', () => {})", { compiled: true, says: 'tap "About"' }],
    ['dead-button', signIn, "rewire('Sign In', () => {})", { compiled: true, says: 'tap "Sign In"' }],
    ['dead-earlier', buy, "rewire('Add Desk Lamp', () => {})", { says: 'tap "Add"' }],
    ['dead-key', { ...send, steps: [...send.steps, 'wait_for: Delivered'] }, "rewire('Return', () => {})", { says: 'press_key' }],
    [
      'dead-remove',
      { app: 'shop', steps: [addLamp, 'wait_for_gone: Item added', 'tap: Cart', 'tap: Remove', 'assert_not_visible: Desk Lamp'] },
      "rewire('Remove Desk Lamp', () => {})",
      { says: 'tap "Remove"' },
    ],
  ],
  ambiguous: [
    ['many-adds', { app: 'shop', steps: ['tap: Add', 'wait_for: 1 item chosen'] }, '', { mends: true, quick: 0 }],
    ['new-twin', about, "rename('Bluetooth', 'General')", { compiled: true, mends: true }],
  ],
  off_screen: [
    ['far-down', inSettings('tap: Developer', 'wait_for: Show Touches'), '', { mends: true, quick: 0 }],
    [
      'pushed-down',
      about,
      "style('.group + .group:nth-child(2) { order: 9 } .scroll { display: grid }')",
      { compiled: true, mends: true },
    ],
    ['scrolled-past', inSettings('scroll_to: Weather', 'tap: General', 'wait_for: About'), '', { mends: true }],
    ['too-few-scrolls', inSettings('scroll_to: { text: Legal, max_scrolls: 1 }'), '', { mends: true }],
  ],
  wrong_screen: [
    ['crossed-rows', about, "rewire('General', () => phone.openUrl('settings://display'))", { says: 'Display', quick: 1 }],
    [
      'crossed-compiled',
      about,
      "rewire('General', () => phone.openUrl('settings://cellular'))",
      { compiled: true, says: 'Cellular' },
    ],
    ['signed-out', buy, "rewire('Cart', () => phone.launch('Login'))", { compiled: true, says: 'Login' }],
    ['refused', { ...signIn, steps: signIn.steps.with(1, 'type: nobody') }, '', { says: 'Invalid credentials' }],
    ['other-app', { app: 'mail', steps: ['assert_app: Shop'] }, '', { says: 'Mail' }],
  ],
  still_loading: [
    [
      'never-loads',
      about,
      "rewire('General', () => pane('', spinner(), 'Loading'))",
      { says: 'Loading', quick: 1, hopeless: true },
    ],
    ['slow-spinner', about, `rewire('General', ${slowly('spinner()')})`, { compiled: true, mends: true }],
    ['slow-sign-in', signIn, `rewire('Sign In', ${slowly("'Signing in…'")})`, { mends: true }],
  ],
  unexpectedly_visible: [
    [
      'error-text',
      { app: 'login', steps: ['tap: Sign In', 'assert_not_visible: Invalid credentials'] },
      '',
      { says: 'appeared', quick: 1 },
    ],
    ['never-left', inSettings('assert_not_visible: Feedback'), "rename('Focus', 'Feedback')", { compiled: true }],
  ],
  app_crashed: [
    ['closed', launched, "rewire('General', () => phone.quit('Settings'))", { says: 'closed by itself', quick: 2 }],
    ['closed-compiled', launched, "rewire('About', () => phone.quit('Settings'))", { compiled: true }],
    ['keeps-stopping', about, "rewire('General', () => Demo.dialog('Settings keeps stopping', '', ['Close app']))"],
  ],
  blank_screen: [
    ['white', about, "rewire('General', () => { pane(''); null.draw(); })", { says: 'tap "General"', quick: 1 }],
    ['black', about, "rewire('About', () => pane('background:#000'))", { compiled: true }],
  ],
  unknown: [
    ['row-removed', inSettings('tap: General', 'tap: Transfer or Reset'), '', { quick: 1 }],
    ['over-budget', inSettings('measure: { tap: General, until: About, max: 0.3 }'), '', { query: '&delay=900' }],
  ],
};

export const BREAKAGES = Object.entries(BY_CAUSE).flatMap(([cause, rows]) =>
  rows.map(([name, flow, script, options]) => ({ cause, name, ...flow, script, ...options })),
);
