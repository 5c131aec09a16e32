/** What the Mac's key codes 0 to 50 make, by Carbon's modifier state. `•` is nothing, and a combining mark is a dead key. */
const LAYOUTS = {
  US: {
    0: "asdfhgzxcv§bqweryt123465=97-80]ou[ip•lj'k;\\,/nm.• `",
    2: 'ASDFHGZXCV±BQWERYT!@#$^%+(&_*)}OU{IP•LJ"K:|<?NM>• ~',
    8: '••••••••ç•••••\u0301•••••••••••••••••\u0308•\u0302••••••••••\u0303••••\u0300',
  },
  French: {
    0: 'qsdfhgwxcv@bazeryt&é"\'§(-çè)!à$ou\u0302ip•ljùkm\u0300;=n,:• <',
    2: 'QSDFHGWXCV#BAZERYT123465_97°80*OU\u0308IP•LJ%KM£.+N?/• >',
  },
};

/** The key's character, or the dead key that it leaves waiting. `dead` is the code point of a combining mark, or 0. */
export function translate(layout, dead, modifiers, code) {
  const made = LAYOUTS[layout][modifiers]?.[code]?.replace('•', '') ?? '';
  if (/\p{M}/u.test(made)) return { text: '', dead: dead ? 0 : made.charCodeAt(0) };
  const text = (dead ? made + String.fromCharCode(dead) : made).normalize();
  return { text: text.length === 1 && !/\p{M}/u.test(text) ? text : '', dead: 0 };
}

/** The same, as the stand-in frameworks read it. */
export function layoutTable() {
  const rows = [];
  for (const layout of Object.keys(LAYOUTS))
    for (const dead of [0, 0x300, 0x301, 0x302, 0x303, 0x308])
      for (const modifiers of [0, 2, 8])
        for (let code = 0; code <= 50; code++) {
          const made = translate(layout, dead, modifiers, code);
          rows.push(`key\t${layout} ${dead} ${modifiers} ${code}\t${made.text.charCodeAt(0) || 0}\t${made.dead}\n`);
        }
  return rows.join('');
}
