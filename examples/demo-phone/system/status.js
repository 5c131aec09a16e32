{
  const { h, icon } = Demo;
  const live = Demo.options.get('clock') === 'live';

  const time = () => {
    const now = new Date();
    return live ? `${now.getHours()}:${String(now.getMinutes()).padStart(2, '0')}` : '9:41';
  };

  const draw = () => {
    const { dark, airplane, wifi, cellular } = Demo.state(Demo.findApp('Settings'));
    document.documentElement.dataset.theme = dark ? 'dark' : 'light';
    document.body.classList.toggle('on-wallpaper', !Demo.frontApp() || Boolean(Demo.frontOverlay()?.matches('.system')));
    const radios = [airplane ? 'plane' : cellular && 'signal', wifi && 'wifi', 'battery'].filter(Boolean);
    document.getElementById('status').replaceChildren(h('time', time()), h('span', radios.map(icon)));
  };

  addEventListener('phonechange', draw);
  if (live) setInterval(draw, 1000);
}
