import { beforeAll, describe, expect, test } from 'vitest';
import { centerOf, contains } from '../../src/core/geometry.ts';
import { decodePicture, editPicture } from '../../src/core/picture.ts';
import { Progress } from '../../src/core/progress.ts';
import { findImage } from '../../src/vision/image-search.ts';

const RING = '<circle cx="12" cy="12" r="9"/>';
const STAR = 'M12 3l2.8 6 6.2.7-4.6 4.4 1.2 6.4-5.6-3.2-5.6 3.2 1.2-6.4L3 9.7l6.2-.7z';
const BELL = '<path d="M5 17h14l-2-3v-4a5 5 0 0 0-10 0v4zM10 20h4"/>';
const ICONS = {
  add: `${RING}<path d="M12 7v10M7 12h10"/>`,
  remove: `${RING}<path d="M7 12h10"/>`,
  close: `${RING}<path d="M8.5 8.5l7 7m0-7l-7 7"/>`,
  info: `${RING}<path d="M12 11v6M12 7v2"/>`,
  warning: `${RING}<path d="M12 7v6M12 15v2"/>`,
  star: `<path d="${STAR}"/>`,
  starred: `<path d="${STAR}" fill="#222"/>`,
  bell: BELL,
  muted: `${BELL}<path d="M4 4l16 16"/>`,
  menu: '<path d="M4 7h16M4 12h16M4 17h16"/>',
  filter: '<path d="M4 7h16M7 12h10M10 17h4"/>',
  back: '<path d="M15 5l-7 7 7 7"/>',
  next: '<path d="M9 5l7 7-7 7"/>',
  red: '<circle cx="12" cy="12" r="9" fill="#e33" stroke="none"/>',
  green: '<circle cx="12" cy="12" r="9" fill="#292" stroke="none"/>',
};
const NAMES = Object.keys(ICONS);

const drawn = (name, x, y) =>
  `<g transform="translate(${x} ${y})" fill="none" stroke="#222" stroke-width="1.8">${ICONS[name]}</g>`;

async function render(width, height, body, scale, quality = undefined) {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width * scale}" height="${height * scale}" viewBox="0 0 ${width} ${height}">${body}</svg>`;
  const picture = await decodePicture(Buffer.from(svg));
  return quality ? decodePicture(await (await editPicture(picture)).jpeg({ quality }).toBuffer()) : picture;
}

const placeOf = (index) => ({ x: 20.3 + (index % 5) * 71.2, y: 60.6 + Math.floor(index / 5) * 53.3 });
const screen = (names, scale) =>
  render(390, 844, names.map((name, index) => drawn(name, placeOf(index).x, placeOf(index).y)).join(''), scale, 70);
const crop = (name, scale, margin = 4) => render(24 + margin * 2, 24 + margin * 2, drawn(name, margin, margin), scale);
const find = (picture, template) => findImage(new Progress(), picture, template);

function indexesOf(matches, names, scale) {
  const boxAt = ({ x, y }) => ({
    left: (x + 9) * scale,
    top: (y + 9) * scale,
    right: (x + 15) * scale,
    bottom: (y + 15) * scale,
  });
  return matches.map(({ box }) => names.findIndex((_, index) => contains(boxAt(placeOf(index)), centerOf(box))));
}

describe.each([
  [2, 2],
  [3, 1],
  [1, 3],
  [3, 1.75],
])('a crop at %fx on a JPEG screen at %fx', (cropScale, scale) => {
  let all;
  beforeAll(async () => {
    all = await screen(NAMES, scale);
  });

  test('finds each icon, and only it', async () => {
    for (const [index, name] of NAMES.entries())
      expect.soft(indexesOf(await find(all, await crop(name, cropScale)), NAMES, scale), name).toEqual([index]);
  });

  test('finds nothing where there are only similar icons', async () => {
    const absent = ['add', 'info', 'star', 'bell', 'menu', 'back', 'red'];
    const others = await screen(
      NAMES.filter((name) => !absent.includes(name)),
      scale,
    );
    for (const name of absent) expect.soft(await find(others, await crop(name, cropScale)), name).toEqual([]);
  });
});

test('gives every copy of an icon', async () => {
  const names = Array.from({ length: 60 }, (_, index) => (index % 2 ? 'add' : 'remove'));
  const found = indexesOf(await find(await screen(names, 2), await crop('add', 3)), names, 2);
  expect(found.sort((a, b) => a - b)).toEqual(names.flatMap((name, index) => (name === 'add' ? [index] : [])));
});

test.each([0, 20])('takes a crop with a margin of %i points', async (margin) => {
  expect(indexesOf(await find(await screen(NAMES, 2), await crop('bell', 2, margin)), NAMES, 2)).toEqual([NAMES.indexOf('bell')]);
});

test('finds nothing in a picture smaller than the crop', async () => {
  expect(await find(await render(6, 6, '', 1), await crop('bell', 3))).toEqual([]);
});

test('refuses a flat or tiny crop', async () => {
  const picture = await screen(NAMES, 1);
  await expect(find(picture, await render(40, 40, '', 1))).rejects.toMatchObject({ code: 'bad_input' });
  await expect(find(picture, await crop('add', 0.25))).rejects.toMatchObject({ code: 'bad_input' });
});
