const SAME: [RegExp, string][] = [
  [/[‘’‚‛′`´ʼ]/g, "'"],
  [/[“”„‟″«»]/g, '"'],
  [/[‐‑‒–—―−─]/g, '-'],
  [/[‹〈⟨❮]/g, '<'],
  [/[›〉⟩❯]/g, '>'],
  [/[•‧∙・●]/g, '·'],
  [/[º˚]/g, '°'],
  [/。/g, '.'],
  [/、/g, ','],
];

const PLAIN: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ð: 'd', ı: 'i', ς: 'σ' };

/** One spelling for what typography varies: quotes, dashes, widths and ligatures. Invisible characters go. */
export function foldStyle(text: string): string {
  let folded = text;
  for (const [styles, plain] of SAME) folded = folded.replace(styles, plain);
  return folded.normalize('NFKC').replace(/\p{Default_Ignorable_Code_Point}/gu, '');
}

/** `foldStyle`, and no case or accents. Marks that make another letter, as in kana or `й`, stay. */
export const fold = (text: string): string =>
  foldStyle(text)
    .toLowerCase()
    .normalize('NFD')
    .replace(/(?<=[\p{sc=Latin}\p{sc=Greek}е])\p{M}+/gu, '')
    .normalize('NFC')
    .replace(/[ßæœøłđðıς]/g, (letter) => PLAIN[letter]!);
