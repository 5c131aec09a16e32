import { distance } from 'fastest-levenshtein';

export const MASK = '•••';

const SECRET_WORDS =
  /(?<!\p{L})(pass|pwd|pins?|keys?|otp|cvv|cvc|senha)(?!\p{L})|pass ?(word|wd|code|phrase|wort)|token|secret|credential|api ?key|security code|mot de passe|kennwort|contraseña|wachtwoord|пароль|密[码碼]|パスワード|비밀번호/iu;

/** Whether a variable's name or a field's label says that it holds a password, token, key, PIN or secret. */
export const soundsSecret = (name: string): boolean =>
  /[A-Z](PIN|KEY|PASS|PWD)(?![A-Za-z])/.test(name) ||
  SECRET_WORDS.test(name.replace(/([a-z])([A-Z])/g, '$1 $2').replaceAll('_', ' '));

/** One word that is no e-mail address. */
export const mayBeSecret = (text: string): boolean => /^\S+$/.test(text) && !/^[^@]+@[^@]+\.\p{L}+$/u.test(text);

const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

const squeeze = (text: string): string => text.toLowerCase().replace(/\s+/g, '');

/** A run this long from a secret gives part of it away, as in a field too narrow for all of it. */
const FRAGMENT = 8;

const SHORTEST_BEGINNING = 3;

/** The values that must reach no output. */
export class Secrets {
  readonly #values = new Set<string>();
  readonly #showable = new Set<string>();
  #pattern: RegExp | undefined;

  /** How many of them an app could show. With none, a picture needs no reading before it is saved. */
  get size(): number {
    return this.#showable.size;
  }

  add(value: string): void {
    this.addCredential(value);
    if (value.trim()) this.#showable.add(value);
  }

  /** Adds a secret that no app is given, such as a grid's access key. */
  addCredential(value: string): void {
    if (!value.trim() || this.#values.has(value)) return;
    this.#values.add(value);
    this.#pattern = undefined;
  }

  /** Replaces each secret, also as a URL or JSON would spell it. */
  mask(text: string): string {
    if (!this.#values.size) return text;
    this.#pattern ??= new RegExp(
      [...this.#values]
        .flatMap((value) => [
          value,
          value.trim(),
          JSON.stringify(value).slice(1, -1),
          encodeURIComponent(Buffer.from(value).toString()),
        ])
        .sort((a, b) => b.length - a.length)
        .map(escapeRegExp)
        .join('|'),
      'g',
    );
    return text.replace(this.#pattern, MASK);
  }

  /** Also masks how each secret begins, since an app may log a field at every key. */
  maskLog(log: string): string {
    const beginnings = [...this.#showable].flatMap((value) => {
      const letters = [...value].slice(0, 200).map(escapeRegExp);
      const rest = letters.slice(SHORTEST_BEGINNING).reduceRight((tail, letter) => `(?:${letter}${tail})?`, '');
      return letters.length > SHORTEST_BEGINNING ? [letters.slice(0, SHORTEST_BEGINNING).join('') + rest] : [];
    });
    return beginnings.reduce((text, pattern) => text.replace(new RegExp(pattern, 'g'), MASK), this.mask(log));
  }

  /** Masks every string in plain data, except under the keys in `keep`. */
  maskAll<T>(data: T, keep: ReadonlySet<string> = new Set()): T {
    if (!this.#values.size) return data;
    return JSON.parse(JSON.stringify(data), (key, value) =>
      typeof value === 'string' && !keep.has(key) ? this.mask(value) : value,
    );
  }

  /** Whether text read off a screen shows a secret or part of one, allowing for OCR's slips. */
  showsIn(read: string): boolean {
    const text = squeeze(read);
    return [...this.#showable].some((value) => {
      const secret = squeeze(value);
      const slips = secret.length < 6 ? 0 : Math.floor(secret.length / 5);
      for (let start = 0; start <= Math.max(0, text.length - secret.length); start++) {
        if (distance(text.slice(start, start + secret.length), secret) <= slips) return true;
      }
      // The label "Password" proves nothing, though it is a run of the secret "password123".
      for (let start = 0; start + FRAGMENT <= text.length; start++) {
        const run = text.slice(start, start + FRAGMENT);
        if (secret.includes(run) && !soundsSecret(run)) return true;
      }
      return false;
    });
  }

  /** A line read off a screen, or the mask if it shows a secret. */
  maskRead(read: string): string {
    return this.showsIn(read) ? MASK : read;
  }
}
