import { paint } from '../rigs/paint.ts';

const WORDS =
  `Wi-Fi|fill|Fill in|Billing|Utilities|All|Will call|Edit list|Filter|Email|Profile|Skills|Million|Illinois|Hawaii|Wii
|Initial|Still|Visibility|Little|Civil|Install|Details|Mail|Files|Till|Limit|Wi-Fi Calling|Accessibility|Sign in|Tilt|Title|It's
|I'll wait|Pill|Fit|Lift|Digital|Notifications|Siri|Airline|Liability|Quit|Kill|Hi!|Bill|Allow all|Split bill|Settings|General
|Continue|Privacy|Log out|Skiing|Official|Full|Drill|Invite|Mini|Silent`.split(/\n?\|/);
const NUMBERS =
  '#.##|$#.##|$##.##|#,###|#,###.##|-#.##|##:##|#.#.#|##%|#.# km|###|####|#/##|Qty ##|v#.##|€##,##|+## ###|##|#.#'.split('|');
const NARROW = /[il1.,:]/g;
const THEMES = [
  { background: '#fff', colour: '#111' },
  { background: '#000', colour: '#fff' },
  { background: '#f2f2f7', colour: '#6b6b70' },
  { background: '#1c1c1e', colour: '#aeaeb2' },
];
const ROW = 56;

function seeded(seed) {
  let state = seed * 2654435761;
  return (list) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return list[Math.floor((state / 2 ** 32) * list.length)];
  };
}

/** The text with one narrow character dropped, or doubled. */
function nearMisses(text) {
  const changed = [...text.matchAll(NARROW)].flatMap(({ 0: char, index }) => [
    text.slice(0, index) + text.slice(index + 1),
    ...(/\w/.test(char) ? [text.slice(0, index) + char + text.slice(index)] : []),
  ]);
  return [...new Set(changed)].filter((other) => other.length > 1);
}

/** A list of labels and amounts that are rich in narrow characters, some beside an icon. Each row has its own `region`. */
export async function narrowScreen(seed, count = 12) {
  const pick = seeded(seed);
  const scale = 1 + (seed % 3);
  const { background, colour } = THEMES[seed % THEMES.length];
  const rows = Array.from({ length: count }, (_, index) => {
    const text = index % 2 ? pick(WORDS) : pick(NUMBERS).replace(/#/g, () => pick([...'1111111102345789']));
    const style = { font: pick(['Inter', 'Roboto']), size: pick([11, 12, 13, 14, 15, 16, 17]), bold: pick([0, 0, 0, 1]) };
    const [top, x] = [index * ROW + 20, 60 + pick([0, 0.25, 0.5, 0.75])];
    const icon = [
      { box: [16, top + 13, 46, top + 43], colour: '#1a73f0' },
      ...[20, 26, 32].map((y) => ({ box: [23, top + y, 39, top + y + 3], colour: '#fff' })),
    ];
    return {
      text,
      style: `${style.font} ${style.size}${style.bold ? ' bold' : ''} at ${scale}x`,
      nearMisses: nearMisses(text),
      region: { left: 0, top: top * scale, right: 390 * scale, bottom: (top + ROW) * scale },
      items: [{ text, x, y: top + 28 + Math.round(style.size * 0.36), colour, ...style }, ...pick([[], icon])],
    };
  });
  const items = rows.flatMap((row) => row.items);
  return { rows, picture: await paint(items, { scale, background }) };
}

/** Looks in each row for its text and for its near misses. */
export async function tryNarrow(progress, reader, { rows, picture }) {
  const [missed, accepted] = [[], []];
  for (const { text, style, nearMisses, region } of rows) {
    const isFound = async (text) => (await reader.find(progress, picture, { text }, { regions: [region] })).length > 0;
    if (!(await isFound(text))) missed.push(`${text} in ${style}`);
    for (const other of nearMisses) if (await isFound(other)) accepted.push(`${other} for ${text} in ${style}`);
  }
  return { missed, accepted };
}
