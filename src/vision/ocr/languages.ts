import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { MirroirError } from '../../core/errors.ts';
import { inAlphabet } from './alphabet.ts';

export interface Host {
  env: NodeJS.ProcessEnv;
  /** `~/.mirroir-mcp`. */
  homeDir: string;
}

export interface LanguageData {
  /** Tesseract's name for the language. */
  code: string;
  folder: string;
  gzip: boolean;
}

/** Scripts that the default engine lacks, each with its languages: the first is the default, the others go by locale. */
const SCRIPTS: [RegExp, Record<string, string>][] = [
  [/[\p{sc=Hiragana}\p{sc=Katakana}]/u, { ja: 'jpn' }],
  [/\p{sc=Hangul}/u, { ko: 'kor' }],
  [/\p{sc=Cyrillic}/u, { ru: 'rus', uk: 'ukr', bg: 'bul', sr: 'srp', be: 'bel', kk: 'kaz', mk: 'mkd' }],
  [/\p{sc=Greek}{2}/u, { el: 'ell' }],
  [/\p{sc=Thai}/u, { th: 'tha' }],
  [/\p{sc=Devanagari}/u, { hi: 'hin', mr: 'mar', ne: 'nep' }],
  [/\p{sc=Bengali}/u, { bn: 'ben' }],
  [/\p{sc=Tamil}/u, { ta: 'tam' }],
  [/\p{sc=Georgian}/u, { ka: 'kat' }],
  [/\p{sc=Armenian}/u, { hy: 'hye' }],
];
const UNREADABLE = /(?![\p{sc=Latin}\p{sc=Han}\p{sc=Greek}\p{sc=Common}])\p{L}/u;

export const LANGUAGE_CODES = ['chi_tra', ...SCRIPTS.flatMap(([, codes]) => Object.values(codes))];

const SYSTEM_FOLDERS = [
  '/usr/share/tesseract-ocr/5/tessdata',
  '/usr/share/tesseract-ocr/4.00/tessdata',
  '/usr/share/tesseract/tessdata',
  '/usr/share/tessdata',
  '/usr/local/share/tessdata',
  '/opt/homebrew/share/tessdata',
  'C:\\Program Files\\Tesseract-OCR\\tessdata',
];

/** The language that a locale such as `ru_RU` or `zh-Hant` needs, if the default engine does not read it. */
export function languageOfLocale(locale = ''): string | undefined {
  const [language = '', ...rest] = locale.toLowerCase().split(/[-_.]/);
  if (rest.includes('latn') || rest.includes('hans')) return undefined;
  if (language === 'zh') return rest.some((part) => ['hant', 'tw', 'hk', 'mo'].includes(part)) ? 'chi_tra' : undefined;
  return SCRIPTS.map(([, codes]) => new Map(Object.entries(codes)).get(language)).find(Boolean);
}

/** The languages that can read the text, likeliest first. None means that the default engine can. */
export function languagesOfText(text: string, locale?: string): string[] {
  const hinted = languageOfLocale(locale);
  const codes = Object.values(SCRIPTS.find(([script]) => script.test(text))?.[1] ?? {});
  if (hinted && codes.includes(hinted)) return [hinted];
  if (codes[0]) return [codes[0] === 'rus' && /[іїєґ]/i.test(text) ? 'ukr' : codes[0]];
  const unreadable = UNREADABLE.exec(text)?.[0];
  if (unreadable)
    throw new MirroirError('unsupported', `No OCR engine of mirroir reads the script of "${unreadable}"`, {
      hint: 'Give the target as an `image` or a `point`.',
    });
  if (![...text].some((char) => /\p{sc=Han}/u.test(char) && !inAlphabet(char))) return [];
  return hinted === 'jpn' || hinted === 'chi_tra' ? [hinted] : ['chi_tra', 'jpn'];
}

function packagedFolder(code: string): string[] {
  return [import.meta.url, join(process.cwd(), 'package.json')].flatMap((from) => {
    try {
      return [join(dirname(createRequire(from).resolve(`@tesseract.js-data/${code}/package.json`)), '4.0.0_best_int')];
    } catch {
      return [];
    }
  });
}

/** As with tesseract itself, `TESSDATA_PREFIX` takes the place of the system's folders. */
export function findLanguage(code: string, { env, homeDir }: Host): LanguageData | undefined {
  const system = env.TESSDATA_PREFIX ? [env.TESSDATA_PREFIX, join(env.TESSDATA_PREFIX, 'tessdata')] : SYSTEM_FOLDERS;
  for (const folder of [join(homeDir, 'tessdata'), ...packagedFolder(code), ...system])
    for (const gzip of [false, true])
      if (existsSync(join(folder, `${code}.traineddata${gzip ? '.gz' : ''}`))) return { code, folder, gzip };
  return undefined;
}

export const installHint = (code: string): string =>
  `Run \`npm install @tesseract.js-data/${code}\`, or on Debian and Ubuntu \`sudo apt-get install tesseract-ocr-${code.replace('_', '-')}\`.`;

/** The data of those of the languages that are installed. Throws when none is. */
export function requireLanguages(codes: string[], host: Host): LanguageData[] {
  const found = codes.flatMap((code) => findLanguage(code, host) ?? []);
  if (codes[0] && !found.length)
    throw new MirroirError('setup', `Reading this text needs the OCR language data "${codes[0]}", which is not installed`, {
      hint: installHint(codes[0]),
    });
  return found;
}
