{
  const ring = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
  const spokes = (count, from, to) =>
    Array.from({ length: count }, (_, index) => {
      const angle = (2 * Math.PI * index) / count;
      const at = (radius) => `${12 + radius * Math.cos(angle)} ${12 + radius * Math.sin(angle)}`;
      return `M${at(from)}L${at(to)}`;
    }).join('');

  /** Stroked paths on a 24 by 24 grid. */
  const PATHS = {
    back: 'M15 4l-8 8 8 8',
    next: 'M9 5l7 7-7 7',
    check: 'M5 12.5l4.5 4.5L19 7.5',
    send: 'M12 19V5M6 11l6-6 6 6',
    search: `${ring(10.5, 10.5, 6.5)}M15.5 15.5L21 21`,
    gear: ring(12, 12, 7.2) + ring(12, 12, 2.8) + spokes(10, 7.6, 9.8),
    sliders: `M3 7h10M19 7h2M3 17h2M11 17h10${ring(16, 7, 3)}${ring(8, 17, 3)}`,
    sun: ring(12, 12, 4) + spokes(8, 7.3, 9.5),
    moon: 'M20 14.5A8.5 8.5 0 1 1 9.5 4a7 7 0 0 0 10.5 10.5z',
    plane: 'M21 12c0-1-1-1.5-2-1.5h-4L10 3H8l2 7.5H6L4.5 8H3l1 4-1 4h1.5L6 13.5h4L8 21h2l5-7.5h4c1 0 2-.5 2-1.5z',
    wifi: 'M2.5 9a14 14 0 0 1 19 0M6 12.8a9 9 0 0 1 12 0M9.5 16.4a4 4 0 0 1 5 0M12 19.5v.1',
    signal: 'M4.5 19v-3M9.5 19v-6.5M14.5 19V9M19.5 19V5',
    battery: 'M5 7h12a3 3 0 0 1 3 3v4a3 3 0 0 1-3 3H5a3 3 0 0 1-3-3v-4a3 3 0 0 1 3-3zM22.5 11v2M5.5 10.3h11v3.4h-11zM6 12h10',
    link: `${ring(8, 12, 5)}${ring(16, 12, 5)}`,
    bell: 'M4.5 17h15L18 14v-4a6 6 0 0 0-12 0v4zM10 20.5h4',
    sound: 'M3 9.5v5h4l5 4.5V5L7 9.5zM16 9a4 4 0 0 1 0 6M18.5 6a8 8 0 0 1 0 12',
    clock: `${ring(12, 12, 9)}M12 7v5l3.5 2`,
    lock: 'M6 10.5h12a1 1 0 0 1 1 1V20a1 1 0 0 1-1 1H6a1 1 0 0 1-1-1v-8.5a1 1 0 0 1 1-1zM8 10.5V7a4 4 0 0 1 8 0v3.5M12 14.5V17',
    shield: 'M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6z',
    person: `${ring(12, 8, 4)}M4.5 20.5a7.5 6 0 0 1 15 0`,
    grid: 'M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z',
    picture: `M3 5h18v14H3zM3 17l6-5 4 3.5 3-2.5 5 4${ring(16, 9, 1)}`,
    camera: `M3 8h4l2-3h6l2 3h4v11H3z${ring(12, 13, 3)}`,
    calendar: 'M4 6h16v14H4zM4 11h16M8 3.5V7M16 3.5V7',
    pin: `M12 21c4-4.5 7-7.5 7-11a7 7 0 0 0-14 0c0 3.5 3 6.5 7 11z${ring(12, 10, 2)}`,
    music: `M9 18V6l11-2v12${ring(6.5, 18, 2.5)}${ring(17.5, 16, 2.5)}`,
    heart: 'M12 20C6 16 3 12.5 3 9a4.6 4.6 0 0 1 9-1.4A4.6 4.6 0 0 1 21 9c0 3.5-3 7-9 11z',
    star: 'M12 3l2.8 5.8 6.2.9-4.5 4.4 1.1 6.3-5.6-3-5.6 3 1.1-6.3L3 9.7l6.2-.9z',
    cloud: 'M7 19a4.5 4.5 0 0 1-.5-9 6 6 0 0 1 11.5 1 4 4 0 0 1-.5 8z',
    book: 'M5 19V5a2 2 0 0 1 2-2h12v14H7a2 2 0 0 0 0 4h12M9 7.5h6',
    card: 'M3 6h18v12H3zM3 10h18M6.5 14.5h3',
    code: 'M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14',
    mail: 'M5 5.5h14a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2v-9a2 2 0 0 1 2-2zM3.5 7.5L12 13.5l8.5-6',
    chat: 'M12 4c5 0 9 3.3 9 7.5S17 19 12 19c-1 0-2-.1-2.8-.4L5 20.5l.9-3.5C4 15.6 3 13.7 3 11.5 3 7.3 7 4 12 4z',
    bag: 'M5.5 8h13l1.2 12.5H4.3zM9 11V6.5a3 3 0 0 1 6 0V11',
    compass: `${ring(12, 12, 9.5)}M16.5 7.5l-2.7 6.3-6.3 2.7 2.7-6.3z`,
    layers: 'M12 3l9 5-9 5-9-5zM3 12.5l9 5 9-5M3 16.5l9 5 9-5',
    shapes: `M12 3l4.5 7.5h-9zM14 14h7v7h-7z${ring(6.5, 17.5, 3.7)}`,
    flag: 'M5 21V4h14l-3 4.5 3 4.5H5',
    trash: 'M4 7h16M9.5 7V4h5v3M6 7l1 13.5h10L18 7M10 11v6M14 11v6',
    pen: 'M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4',
    move: 'M12 3v18M3 12h18M9.5 5.5L12 3l2.5 2.5M9.5 18.5L12 21l2.5-2.5M5.5 9.5L3 12l2.5 2.5M18.5 9.5L21 12l-2.5 2.5',
    target: ring(12, 12, 9) + ring(12, 12, 4),
    reload: 'M20 12a8 8 0 1 1-2.5-5.8L20 8.5M20 3.5v5h-5',
    backpack: 'M5 21V11a5 5 0 0 1 5-5h4a5 5 0 0 1 5 5v10zM9.5 6V3h5v3M8.5 21v-6.5h7V21M10 10.5h4',
    lamp: 'M8.5 3h7l3.5 9H5zM12 12v9M8 21h8M16 12v3',
    mug: 'M4 8h12v8a4 4 0 0 1-4 4H8a4 4 0 0 1-4-4zM16 10h2a3 3 0 0 1 0 6h-2M8 3v2M12 3v2',
    headphones: 'M4 15v-3a8 8 0 0 1 16 0v3M4 14h4v7H6a2 2 0 0 1-2-2zM20 14h-4v7h2a2 2 0 0 0 2-2z',
    bottle: 'M10 2.5h4V6l2.5 3v12.5h-9V9L10 6zM7.5 13h9M7.5 17h9',
    shift: 'M12 4l8 9h-4.5v7h-7v-7H4z',
    erase: 'M9 5h12v14H9l-6.5-7zM11.5 9.5l5 5M16.5 9.5l-5 5',
  };

  Demo.icon = (name) => {
    const [svg, path] = ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
    svg.setAttribute('viewBox', '0 0 24 24');
    svg.setAttribute('aria-hidden', 'true');
    path.setAttribute('d', PATHS[name]);
    svg.append(path);
    return svg;
  };

  /** An icon on a rounded square of one of the palette's colours. */
  Demo.tile = (name, color) => Demo.styled(Demo.h('span.tile', Demo.icon(name)), { '--tint': `var(--${color})` });
}
