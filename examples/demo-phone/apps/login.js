// Two apps share one form: Login takes any sound credentials, and Expo Go's LoginDemo only those signed up.
{
  const { h, page, group, row, button, field, notice } = Demo;
  const SHORTEST_PASSWORD = 6;
  const INVALID = 'Invalid credentials';

  /** `submit` gets the email and password, and returns a message if it refuses them. */
  const form = (label, submit, ...extras) => {
    const problem = h('p.problem');
    const send = () => {
      problem.textContent = submit(email.input.value.trim(), password.input.value) ?? '';
    };
    const email = field('Email', { captioned: true, submit: () => password.input.focus() });
    const password = field('Password', { captioned: true, type: 'password', submit: send });
    return h('.form', email.element, password.element, problem, button(label, send, 'primary'), extras);
  };

  const welcome = (email, signOut) => [
    notice(['check', 'green'], 'Welcome', email),
    button('Sign Out', signOut, 'secondary.danger'),
    h('h3', 'Workspace'),
    group(row('Plan', { value: 'Team' }), row('Projects', { value: '4' })),
  ];

  const login = (view) => {
    const become = (email) => {
      view.save({ email });
      view.finish('main');
    };
    if (view.state.email) {
      const confirm = () =>
        Demo.dialog('Leave this account?', 'You can come back at any time.', ['Confirm', () => become(''), 'link.danger']);
      return page(view, { title: 'Account' }, welcome(view.state.email, confirm));
    }
    const signIn = (email, password) =>
      /^\S+@\S+$/.test(email) && password.length >= SHORTEST_PASSWORD ? become(email) : INVALID;
    return page(view, { title: 'Login' }, h('p.lead', 'Your projects, wherever you are.'), form('Sign In', signIn));
  };

  // Only a checksum is stored, since a scenario may type a real password.
  const checksum = (text) => [...text].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 65521, 7);

  const expo = {
    main: (view) =>
      page(
        view,
        { title: 'Expo Go' },
        h('h3', 'Recently opened'),
        group(row('LoginDemo', { tile: ['lock', 'indigo'], action: () => view.go('signin') })),
      ),
    signin(view) {
      const signIn = (email, password) => {
        if (!view.state.accounts.includes(checksum(`${email}\n${password}`))) return INVALID;
        view.finish('welcome', email);
        return undefined;
      };
      const signUp = button('Sign Up', () => view.go('signup'), 'secondary');
      return page(view, { title: 'LoginDemo' }, form('Sign In', signIn, signUp));
    },
    signup(view) {
      const signUp = (email, password) => {
        if (!email || !password) return 'Fill in both fields';
        view.save({ accounts: [...view.state.accounts, checksum(`${email}\n${password}`)] });
        view.finish('welcome', email);
        return undefined;
      };
      return page(view, { title: 'Join us' }, form('Create Account', signUp));
    },
    welcome: (view) => page(view, { title: 'LoginDemo' }, ...welcome(view.item, () => view.finish('signin'))),
  };

  Demo.apps.push(
    { id: 'dev.mirroir.login', name: 'Login', tile: ['lock', 'indigo'], screens: { main: login } },
    { id: 'dev.mirroir.expo', name: 'Expo Go', tile: ['layers', 'ink'], initial: { accounts: [] }, screens: expo },
  );
}
