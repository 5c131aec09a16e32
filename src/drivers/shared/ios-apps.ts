import type { App } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { didYouMean } from '../../core/suggest.ts';

export const SPRINGBOARD = 'com.apple.springboard';

const APPLE_APPS = {
  'App Store': 'AppStore',
  Books: 'iBooks',
  Calculator: 'calculator',
  Calendar: 'mobilecal',
  Camera: 'camera',
  Clock: 'mobiletimer',
  Compass: 'compass',
  Contacts: 'MobileAddressBook',
  FaceTime: 'facetime',
  Files: 'DocumentsApp',
  'Find My': 'findmy',
  Fitness: 'Fitness',
  Freeform: 'freeform',
  Health: 'Health',
  Home: 'Home',
  Mail: 'mobilemail',
  Maps: 'Maps',
  Measure: 'measure',
  Messages: 'MobileSMS',
  Music: 'Music',
  News: 'news',
  Notes: 'mobilenotes',
  Passwords: 'Passwords',
  Phone: 'mobilephone',
  Photos: 'mobileslideshow',
  Podcasts: 'podcasts',
  Reminders: 'reminders',
  Safari: 'mobilesafari',
  Settings: 'Preferences',
  Shortcuts: 'shortcuts',
  Stocks: 'stocks',
  TestFlight: 'TestFlight',
  Tips: 'tips',
  Translate: 'Translate',
  TV: 'tv',
  'Voice Memos': 'VoiceMemos',
  Wallet: 'Passbook',
  Watch: 'Bridge',
  Weather: 'weather',
};

/** `Booking.com` is a name; `com.example` and `ph.telegra.Telegraph` are ids. */
const LOOKS_LIKE_ID = /^(?:[a-z][\w-]*(?:\.[\w-]+){2,}|(?:com|org|net|io)\.[\w-]+)$/;

/** Some apps put an invisible direction mark before their name. */
const plain = (name: string) =>
  name
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .trim()
    .toLowerCase();

/** Apps from Info.plist records, as simctl, go-ios and Appium list them: in an array, or by bundle id. */
export function appsFromPlists(records: unknown): App[] {
  return Object.entries(records ?? {}).flatMap(([key, record]: [string, Record<string, unknown> | null]) => {
    const id = record?.CFBundleIdentifier ?? (Array.isArray(records) ? undefined : key);
    const name = record?.CFBundleDisplayName || record?.CFBundleName;
    return typeof id === 'string' ? [{ id, ...(typeof name === 'string' && { name }) }] : [];
  });
}

type ListInstalled = (progress: Progress) => Promise<App[]>;

/** Turns display names into bundle ids: by the target's `apps`, then Apple's own apps, then what is installed. */
export class IosApps {
  readonly #named: App[];
  readonly #list: ListInstalled | undefined;
  #installed: App[] | undefined;

  constructor(aliases: Record<string, string> = {}, list?: ListInstalled) {
    const apple = Object.entries(APPLE_APPS).map(([name, id]) => ({ name, id: `com.apple.${id}` }));
    this.#named = [...Object.entries(aliases).map(([name, id]) => ({ name, id })), ...apple];
    this.#list = list;
  }

  /** Undefined for a name that only the phone's own search can find. */
  async resolve(progress: Progress, app: string): Promise<App | undefined> {
    const means = ({ id, name = id }: App) => id === app || plain(name) === plain(app);
    const named = this.#named.find(means);
    if (named) return named;
    let found = this.#installed?.filter(means) ?? [];
    if (found.length === 0) found = (await this.#refresh(progress)).filter(means);
    if (found.length > 1) {
      throw new MirroirError('ambiguous', `${found.length} installed apps are named "${app}"`, {
        hint: `Use a bundle id: ${found.map(({ id }) => id).join(', ')}.`,
      });
    }
    return found[0] ?? (LOOKS_LIKE_ID.test(app) ? { id: app } : undefined);
  }

  /** As `resolve`, but refuses an id that is known not to be installed: XCTest takes a minute to find that out. */
  async resolveInstalled(progress: Progress, app: string): Promise<App | undefined> {
    const found = await this.resolve(progress, app);
    const ids = this.#installed?.map(({ id }) => id) ?? [];
    // Not every list has the system's apps.
    const isApples = app.startsWith('com.apple.');
    if (!found || ids.length === 0 || ids.includes(found.id) || isApples || this.#named.includes(found)) return found;
    throw new MirroirError('step_failed', `No app with the bundle id ${app} is installed`, {
      hint: didYouMean(app, ids) ?? 'Install it first, with the install_app step.',
    });
  }

  /** The bundle id, for a step that cannot go through Spotlight. */
  async idOf(progress: Progress, app: string): Promise<string> {
    const found = await this.resolveInstalled(progress, app);
    if (found) return found.id;
    const names = [...this.#named, ...(this.#installed ?? [])].flatMap(({ name }) => name ?? []);
    throw new MirroirError('step_failed', `No app named "${app}" is known on this device`, {
      hint: didYouMean(app, names) ?? 'Use its bundle id, or add the name to "apps" of the target in targets.json.',
    });
  }

  nameOf(id: string): string | undefined {
    return [...this.#named, ...(this.#installed ?? [])].find((app) => app.id === id)?.name;
  }

  /** For when an app has been installed or removed. */
  forget(): void {
    this.#installed = undefined;
  }

  async #refresh(progress: Progress): Promise<App[]> {
    this.#installed = await this.#list?.(progress).catch((error: Error) => {
      progress.signal.throwIfAborted();
      progress.log(`cannot list the installed apps: ${error.message}`);
      return undefined;
    });
    return this.#installed ?? [];
  }
}
