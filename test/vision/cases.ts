import { buttons, rows } from './screens.ts';

const chevron = (turn) =>
  `<i style="display:inline-block;width:11px;height:11px;border:solid #1668f0;border-width:2px 2px 0 0;rotate:${turn}deg"></i>`;
const icon = (inside = '') =>
  `<i style="display:inline-block;vertical-align:middle;width:26px;height:26px;margin-right:10px;border-radius:7px;background:#f80">${inside}</i>`;
const caret = '<i style="display:inline-block;vertical-align:-5px;width:2px;height:22px;background:#111"></i>';
const field = (inside) =>
  `<div style="margin:12px 16px;padding:12px;background:#fff;border:1px solid #bbb;border-radius:10px">${inside}</div>`;
const narrow = (text, width = 150) => `<div class=button style="width:${width}px">${text}</div>`;

/** Screens, with labels that are a `whole` line, a `part` of one, or `absent`, and lines that `read` gives exactly. */
export const CASES = {
  words: {
    html: `<h1>Status</h1>${rows('Arrives in 57 <a>min</a>', 'Disconnected', 'Item 12', 'Item 13', 'Sign Up', 'Passwords', 'Will fill all')}
      <p>By continuing you accept our <a>Terms</a></p>
      <div class=row style="display:flex;gap:14px"><a>Songs</a><a>Albums</a><a>Artists</a></div>
      <div class=row>Apples<a style="float:right">Remove</a></div>${buttons('Pay', 'OK', 'Go')}`,
    whole: [
      'Status',
      'Item 12',
      'sign  up',
      'Songs',
      'Albums',
      'Artists',
      'Remove',
      'Apples',
      'Pay',
      'OK',
      'Go',
      'Will fill all',
    ],
    part: ['min', 'Terms', '57', 'accept our'],
    absent: ['Connected', 'Item 1', 'Item 14', 'Sign In', 'Password', 'Term', '5', 'Apples Remove', 'Item 12 Item 13', 'ill'],
    lines: ['Arrives in 57 min', 'By continuing you accept our Terms', 'Apples', 'Remove', 'Will fill all'],
  },
  dots: {
    html: `${field('•••••••')}${field('●●●●')}${rows('Good food 2000')}`,
    part: ['2000', 'food'],
    absent: ['0', '0000', 'o', '0 0 0'],
  },
  numbers: {
    html: rows(
      'Total 1,204.505',
      'Balance -3,310.50',
      'Rating 5.5',
      'Due 1,204.60',
      'Your code is 482913',
      '11:41',
      'Sum 7 800',
      'Change −42',
      'Tax $8.15',
      'Refund -$19.99',
      'Version 1.11.1',
      '111 111',
      'Ref 1001101',
      '−7°',
    ),
    whole: ['Total 1,204.505', 'Balance -3,310.50', '11:41', 'Sum 7800', 'Change -42', 'Tax $8.15', 'Version 1.11.1', '-7°'],
    part: ['482913', '-3,310.50', '5.5', '8.15', '-$19.99'],
    absent: [
      '1,204.50',
      '3,310.50',
      '5',
      'Rating 5',
      'Rating 55',
      'Due 1,204.50',
      'Due 1.204,60',
      '48291',
      '41',
      '800',
      '42',
      'Change +42',
      'Tax €8.15',
      'Tax $815',
      '$19.99',
      '19.99',
      'Version 1.11',
      'Ref 100110',
      '7°',
    ],
    lines: ['Your code is 482913', 'Total 1,204.505', 'Version 1.11.1', 'Ref 1001101', '11:41', 'Tax $8.15'],
  },
  negations: {
    html: `${rows('Not Connected', 'No Service', 'Never Ask', 'Non configuré', 'Nicht verbunden', 'Pas disponible', '未连接', '不允许', 'Non-refundable', 'Casino Royale')}
      ${buttons('Don’t Allow')}${narrow('Your order was not delivered', 190)}<div class=row style="font-family:monospace">Not Paired</div>`,
    whole: ['Not Connected', "Don't Allow", '未连接', 'Not Paired'],
    part: ['Royale'],
    absent: [
      'Connected',
      'Service',
      'Ask',
      'configuré',
      'verbunden',
      'disponible',
      '连接',
      '允许',
      'refundable',
      'Allow',
      'delivered',
      'Paired',
    ],
  },
  wrapping: {
    html: `${narrow('Restore from another device', 170)}${narrow('Send a copy of this report to every member of the team')}${rows('Not', 'Shared', 'Mobile', 'Data')}
      <p style="line-height:1.5">Your changes were saved on this phone and will be sent when you are online again.</p>
      <p style="line-height:2.2">Dark<br>Mode</p>`,
    whole: ['Restore from another device', 'Send a copy of this report to every member of the team', 'Shared'],
    part: ['will be sent when you are online', 'phone and will be'],
    absent: ['Mobile Data', 'Dark Mode', 'Restore from another phone'],
  },
  symbols: {
    html: `<a style="position:fixed;right:24px;top:10px;font-size:30px;color:#1668f0">+</a><p style="color:#1668f0">${chevron(225)} Back</p>
      ${rows(`${icon()}Wi-Fi<span style="float:right">${chevron(45)}</span>`, `${icon()}General ${chevron(45)}`, '★ Favourites', '🎉 Party time', 'Loading…', 'ada.l@example.com', 'Q&amp;A (new)', 'https://example.com/a_b?x=y')}
      <p style="display:flex;justify-content:space-around;font-size:28px"><a>1</a><a>7</a><a>0</a><a>−</a><a>×</a></p>
      <p><a id=4 style="display:block;width:40px;line-height:40px;border-radius:50%;background:#d22;color:#fff;text-align:center">4</a></p>`,
    whole: [
      '+',
      '< Back',
      'Back',
      'Wi-Fi',
      'General',
      'Favourites',
      '🎉 Party time',
      'Party time',
      'Loading...',
      'Loading…',
      'ada.l@example.com',
      'Q&A (new)',
      'https://example.com/a_b?x=y',
      '1',
      '7',
      '0',
      '4',
      '×',
    ],
    absent: ['8', '2', 'ada.l@example.org', '%'],
    lines: ['ada.l@example.com', '7', '+', 'Q&A (new)'],
  },
  accents: {
    html: rows(
      'Réglages',
      'Où va-t-on ?',
      'Größe ändern',
      'Nom du modèle',
      'Contraseña',
      '¿Estás seguro?',
      'Français',
      'Straße',

      'Price 12,50 €',
      'Fee £4.20',
      'Cost €30',
      'Sale ¥900',
      'Tip 3 £',
      'Écran d’accueil',
    ),
    whole: [
      'Reglages',
      'Réglages',
      'Où va-t-on ?',
      'Größe ändern',
      'nom du modele',
      'Contraseña',
      '¿Estás seguro?',
      'Français',
      'Strasse',
      'Straße',

      'Price 12,50 €',
      'Fee £4.20',
      'Cost €30',
      'Sale ¥900',
      'Tip 3 £',
      "Écran d'accueil",
    ],
    absent: ['Price 12,50 £', 'Price 12,50 $', 'Fee €4.20', 'Fee $4.20', 'Cost £30', 'Sale €900', 'Tip 3 €', 'Cost ₹30'],
    lines: ['Price 12,50 €', 'Fee £4.20', 'Cost €30'],
  },
  colours: {
    html: `<input placeholder=Email>${field(`${caret}<span style="color:#aaa">Password</span>`)}${field(`hello world${caret}`)}${field(`${caret}<span style="color:#757575">Comment</span>`)}${field(`Order 41${caret}`)}
      <div style="background:#000;color:#eee;padding:8px"><p>Dark mode</p><p style="color:#555">Disabled row</p></div>
      <div style="background:linear-gradient(90deg,#f06,#40f);color:#fff;padding:8px"><p>On a gradient</p></div>
      <div style="position:relative;padding:1px">${rows('Behind the scrim', '<span style="color:#999">Faint and dimmed</span>')}<div style="position:absolute;inset:0;background:#000a"></div></div>
      <p style="color:#dcdce0">Barely there</p><p><u>Underlined link</u></p><p style="font-size:11px">Small print applies</p><p style="font-size:64px;font-weight:200;margin:0 16px">09:41</p>`,
    whole: [
      'Email',
      'Password',
      'hello world',
      'Comment',
      'Order 41',
      'Dark mode',
      'Disabled row',
      'On a gradient',
      'Behind the scrim',
      'Faint and dimmed',
      'Barely there',
      'Underlined link',
      'Small print applies',
      '09:41',
    ],
    absent: ['Order 411'],
    lines: ['Password', 'hello world', 'Order 41'],
  },
  chinese: {
    html: `<h1>设置</h1>${rows('无线局域网', '打开<a>蓝牙</a>以连接设备', '共 12 条消息')}`,
    whole: ['设置', '无线局域网', '共12条消息'],
    part: ['蓝牙'],
    absent: ['共13条消息', '关闭蓝牙'],
    lines: ['打开蓝牙以连接设备'],
  },
};

export const FOREIGN_CASES = {
  rus: {
    locale: 'ru_RU',
    html: `<h1>Настройки</h1>${rows('Основные', 'Экран и яркость', 'Не подключено', 'Осталось 12 <a>минут</a>', 'Сеть Wi-Fi', 'Ещё', 'Bluetooth')}${buttons('Войти', 'Да')}`,
    whole: ['Настройки', 'основные', 'Экран и яркость', 'Войти', 'Да', 'Еще', 'Сеть Wi-Fi', 'Bluetooth'],
    part: ['минут'],
    absent: ['подключено', 'Выйти', 'Осталось 13 минут', 'Настрой'],
    lines: ['Экран и яркость', 'Осталось 12 минут', 'Bluetooth'],
  },
  jpn: {
    locale: 'ja_JP',
    html: `<body lang=ja><h1>設定</h1>${rows('一般', 'プライバシー', '画面表示と明るさ', '<a>パスワード</a>を入力してください', '残り12分です', '許可しない', 'バッテリー')}${buttons('ログイン', '次へ', 'キャンセル')}`,
    whole: ['設定', '一般', 'プライバシー', '画面表示と明るさ', 'ログイン', '次へ', 'キャンセル', 'バッテリー', '残り12分です'],
    part: ['パスワード'],
    absent: ['ログアウト', '残り13分です', 'ログ', '許可'],
    lines: ['プライバシー', 'ログイン'],
  },
  chi_tra: {
    locale: 'zh_TW',
    html: `<body lang=zh-TW><h1>設定</h1>${rows('螢幕顯示與亮度', '隱私權與安全性', '開啟<a>藍牙</a>以連線', '未連線裝置', '軟體更新')}${buttons('繼續', '登入')}`,
    whole: ['設定', '螢幕顯示與亮度', '隱私權與安全性', '軟體更新', '繼續', '登入'],
    part: ['藍牙'],
    absent: ['連線裝置', '關閉藍牙', '登出'],
    lines: ['軟體更新'],
  },
};
