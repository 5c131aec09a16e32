/** Scripts that put no space between words. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]/u;
export const WIDE_PUNCTUATION = /[\u3000-\u303f\uff01-\uff65]/;

const WIDTHS: [RegExp, number][] = [
  [/[iíìlI.,:;'‘’!|丨，：；！]/, 0.24],
  [/[jftr1()[\]/°*"“”、。（）-]/, 0.38],
  [/[mwMW@%…—шщжюыфШЩЖЮЫФМ]/, 0.86],
  [/[ぁぃぅぇぉっゃゅょァィゥェォッャュョトくり]/, 0.7],
  [/[\p{Lu}дмц￥￡]/u, 0.66],
  [/[^\0-\u24ff]/, 1],
];

/** About how many ems a character takes up in a phone's usual fonts. */
export const emsOf = (char: string): number => WIDTHS.find(([kind]) => kind.test(char))?.[1] ?? 0.57;
