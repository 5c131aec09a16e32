{
  const { h, tile } = Demo;
  const QUIT_DISTANCE = 80;

  const card = (app) => {
    const element = h('button.card', h('.name', tile(...app.tile), app.name), h('.preview', tile(...app.tile)));
    const cancel = () => Demo.styled(element, { transform: 'none' });
    const quit = async () => {
      Demo.quit(app);
      await Demo.animate(element, { transform: 'translateY(-100vh)' });
      element.remove();
      if (Demo.running.length === 0 && Demo.frontOverlay()?.matches('.switcher')) Demo.home();
    };
    const move = ({ y }) => Demo.styled(element, { transform: `translateY(${Math.min(y, 0)}px)` });
    const end = ({ y }) => (y < -QUIT_DISTANCE ? Demo.activate(`Quit ${app.name}`, quit) : cancel());
    Demo.control(element, app.name, () => Demo.launch(app));
    return Demo.draggable(element, { move, end, cancel }, 'y');
  };

  Demo.appSwitcher = () => {
    const cards = Demo.running.length > 0 ? Demo.running.map(card) : h('p', 'No Recent Apps');
    Demo.closeOverlays();
    Demo.showOverlay(Demo.control(h('.system.switcher', h('.scroll', cards)), 'Home', Demo.home));
  };
}
