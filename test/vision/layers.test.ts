import { describe, expect, test } from 'vitest';
import { coverOf } from '../../src/vision/layers.ts';
import { paint, throughJpeg } from '../rigs/paint.ts';

const LIGHT = { page: '#f2f2f7', card: '#fff', panel: '#fff', text: '#111', faint: '#8e8e93' };
const DARK = { page: '#000', card: '#1c1c1e', panel: '#2c2c2e', text: '#fff', faint: '#8e8e93' };
const MATERIAL_DARK = { page: '#141218', card: '#141218', panel: '#2b2930', text: '#e6e0e9', faint: '#938f99' };
const PANELS = { dialog: [45, 330, 345, 520], sheet: [0, 560, 390, 844], drawer: [120, 0, 390, 844] };

const around = (x, y) => ({ left: x, top: y - 13, right: x + 70, bottom: y + 4 });
const base = ({ card, text, faint }) => [
  { text: 'Storage', y: 90, size: 30, bold: true, colour: text },
  { box: [0, 130, 390, 280], colour: card },
  { text: 'Delete App', y: 160, colour: text },
  { text: 'Offload', y: 210, colour: '#0a6cff' },
  { text: 'Footnote', y: 305, colour: faint },
];

describe.each([
  ['a light page, iOS scrim', LIGHT, 0.2],
  ['a light page, Material scrim', LIGHT, 0.32],
  ['a light page, heavy scrim', LIGHT, 0.7],
  ['a dark page', DARK, 0.48],
  ['a Material dark page', MATERIAL_DARK, 0.32],
  ['a light page under a dark panel', { ...LIGHT, panel: '#2c2c2e', panelText: '#fff' }, 0.5],
])('%s', (_name, theme, opacity) => {
  test.each(Object.keys(PANELS))('is behind a %s, whose own text is in front', async (kind) => {
    const [left, top] = PANELS[kind];
    const y = Math.max(top, 330);
    const items = [
      ...base(theme),
      { box: [0, 0, 390, 844], colour: '#000', opacity },
      { box: PANELS[kind], colour: theme.panel },
      { text: 'Are you sure?', x: left + 30, y: y + 45, bold: true, colour: theme.panelText ?? theme.text },
      { text: 'No undo', x: left + 30, y: y + 85, colour: theme.faint },
      { text: 'Delete', x: left + 30, y: y + 150, colour: '#ff453a' },
    ];
    const picture = await throughJpeg(await paint(items, { background: theme.page }), 80);
    expect([160, 210, 305].map((line) => coverOf(picture, around(16, line)) !== undefined)).toEqual([true, true, true]);
    expect([45, 85, 150].map((line) => coverOf(picture, around(left + 30, y + line)))).toEqual([undefined, undefined, undefined]);
  });
});

test('a page under a loading overlay is behind it', async () => {
  const items = [
    ...base(LIGHT),
    { box: [0, 0, 390, 844], colour: '#000', opacity: 0.33 },
    { box: [180, 400, 210, 430], colour: '#fff' },
  ];
  expect(coverOf(await paint(items, { background: LIGHT.page }), around(16, 160))).toBeDefined();
});

test.each([
  ['light', base(LIGHT), LIGHT.page],
  ['dark', base(DARK), DARK.page],
  [
    'dark, with a bar on top and only faint text',
    [{ box: [0, 0, 390, 140], colour: '#222' }, base(DARK)[0], base(DARK)[4]],
    '#000',
  ],
  [
    'dark, with one card',
    [{ box: [20, 400, 370, 600], colour: '#242424' }, { text: 'Welcome', x: 40, y: 450, colour: '#fff' }, base(DARK)[4]],
    '#121212',
  ],
  [
    'tinted, with a white card',
    [
      { box: PANELS.dialog, colour: '#fff' },
      { text: 'Footnote', y: 305 },
    ],
    '#cfd8dc',
  ],
  ['teal', [{ text: 'Footnote', y: 305 }], '#008080'],
  ['navy, with a white card', [{ text: 'Welcome', y: 120, colour: '#fff' }, { box: PANELS.dialog }, base(DARK)[4]], '#102040'],
])('faint text on a page that is just %s is in front', async (_name, items, background) => {
  expect(coverOf(await paint(items, { background }), around(16, 305))).toBeUndefined();
});
