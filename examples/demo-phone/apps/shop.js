{
  const { h, page, group, button, control, notice } = Demo;
  const PRODUCTS = [
    { name: 'Canvas Backpack', price: 48, tile: ['backpack', 'orange'] },
    { name: 'Desk Lamp', price: 32.5, tile: ['lamp', 'indigo'] },
    { name: 'Coffee Mug', price: 12, tile: ['mug', 'pink'] },
    { name: 'Headphones', price: 89, tile: ['headphones', 'purple'] },
    { name: 'Notebook', price: 7.25, tile: ['book', 'teal'] },
    { name: 'Water Bottle', price: 19, tile: ['bottle', 'sky'] },
  ];
  const money = (amount) => `$${amount.toFixed(2)}`;
  const count = ({ length }) => `${length} ${length === 1 ? 'item' : 'items'}`;

  // The button shares a line with the name, so that `right_of` finds it.
  const product = ({ name, price, tile }, label, look, action) =>
    h(
      '.product',
      Demo.tile(...tile),
      h('b', name),
      control(h(`button.${look}`, label), `${label} ${name}`, action),
      h('span', money(price)),
    );

  const change = (view, cart, message) => {
    view.save({ cart });
    view.redraw();
    Demo.toast(message);
  };

  const screens = {
    main(view) {
      const add = (item) => () => change(view, [...view.state.cart, item], 'Item added');
      return page(
        view,
        { title: 'Shop', action: button('Cart', () => view.go('cart'), 'pill.filled') },
        h('p.lead', view.state.cart.length > 0 ? `${count(view.state.cart)} chosen` : 'Everyday things, made to last.'),
        group(PRODUCTS.map((item) => product(item, 'Add', 'pill', add(item)))),
      );
    },
    cart(view) {
      const { cart } = view.state;
      if (cart.length === 0) return page(view, { title: 'Cart' }, notice(['bag', 'gray'], 'Your cart is empty'));
      const total = money(cart.reduce((sum, { price }) => sum + price, 0));
      const remove = (index) => () => change(view, cart.toSpliced(index, 1), 'Item removed');
      const order = () => {
        view.save({ cart: [], order: view.state.order + 1 });
        view.finish('order');
      };
      const checkout = () => Demo.dialog('Confirm purchase', `Pay ${total} for ${count(cart)}?`, ['Place Order', order]);
      return page(
        view,
        { title: 'Cart', footer: [h('.total', h('span', 'Total'), h('b', total)), button('Checkout', checkout, 'primary')] },
        group(cart.map((item, index) => product(item, 'Remove', 'pill.danger', remove(index)))),
        group(Demo.row('Shipping', { value: 'Free' }), Demo.row('Returns', { value: '30 days' })),
      );
    },
    order: (view) =>
      page(
        view,
        { title: 'Receipt', footer: button('Done', view.back, 'primary') },
        notice(['check', 'green'], 'Thank you', `Order number ${view.state.order}`, 'It ships tomorrow.'),
      ),
  };

  Demo.apps.push({
    id: 'dev.mirroir.shop',
    name: 'Shop',
    tile: ['bag', 'orange'],
    docked: true,
    initial: { cart: [], order: 48212 },
    screens,
  });
}
