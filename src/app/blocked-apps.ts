import type { App } from '../core/driver.ts';
import { hasCode, MirroirError } from '../core/errors.ts';
import type { Progress } from '../core/progress.ts';
import { quoted } from '../core/text.ts';
import type { Session } from '../device/session.ts';
import type { Step } from '../steps/definition.ts';
import { planOf, targetsOf } from '../steps/inspect.ts';
import { fold } from '../vision/match/fold.ts';

/** Steps that leave the front app without reading or touching it. */
export const isWayOut = ({ definition }: Step): boolean => ['home', 'launch', 'sleep', 'target'].includes(definition.name);

const plain = (name: string): string => fold(name).replace(/\s+/g, '');

/** What a name, an id or a URL could be blocked as: itself, a URL's scheme, and its host with each domain above. */
function spellingsOf(text: string): string[] {
  const url = URL.parse(text) ?? URL.parse(`https://${text}`);
  const labels = url?.hostname.replace(/\.$/, '').split('.') ?? [];
  const hosts = text.includes('/') ? labels.slice(0, -1).map((_, i) => labels.slice(i).join('.')) : [];
  const intent = /[#;]package=([\w.]+)/.exec(text)?.[1];
  return [text, URL.parse(text)?.protocol.slice(0, -1), url?.hostname, intent, ...hosts].flatMap((each) =>
    each ? plain(each) : [],
  );
}

const refusal = (app: string, what: string) =>
  new MirroirError('forbidden', `${quoted(app)} ${what}`, { hint: 'It is in blockedApps of permissions.json.' });

/** Keeps steps and looks away from the apps in `blockedApps`. */
export class BlockedApps {
  readonly #names: string[];

  constructor(names: string[]) {
    this.#names = names;
  }

  get any(): boolean {
    return this.#names.length > 0;
  }

  /** Refuses a name, id or URL that means a blocked app. */
  async refuseApp(progress: Progress, session: Session, app: string): Promise<void> {
    if (!this.any) return;
    const blocked = await this.#match(progress, session, [{ id: app }, await resolved(progress, session, app)]);
    if (blocked) throw refusal(blocked, 'is blocked');
  }

  /** Refuses a step that names a blocked app. */
  async refuseNamed(progress: Progress, session: Session, step: Step): Promise<void> {
    const { app, types } = planOf(step);
    if (app) await this.refuseApp(progress, session, app);
    // A driver that cannot say what is in front gets no second chance, so the app's icon and its name in a search are refused.
    const blind = !session.driver.currentApp && step.definition.effect !== 'read';
    const words = blind ? [types, ...targetsOf(step).map(({ text }) => text)] : [];
    const { url } = step.args;
    const spellings = [
      ...(typeof url === 'string' ? spellingsOf(url) : []),
      ...words.flatMap((word) => (word ? plain(word) : [])),
    ];
    const blocked = this.#names.find((name) => spellings.includes(plain(name)));
    if (blocked) throw refusal(blocked, 'is blocked');
  }

  /** The refusal for the app in front, if that is a blocked one. */
  async inFront(progress: Progress, session: Session): Promise<MirroirError | undefined> {
    const front = this.any ? await session.driver.currentApp?.(progress) : undefined;
    const blocked = front && (await this.#match(progress, session, [front]));
    return blocked ? refusal(blocked, 'is blocked, and is in front') : undefined;
  }

  /** Throws while a blocked app is in front. */
  async refuseFront(progress: Progress, session: Session): Promise<void> {
    const error = await this.inFront(progress, session);
    if (error) throw error;
  }

  async #match(progress: Progress, session: Session, apps: (App | undefined)[]): Promise<string | undefined> {
    const spellings = apps.flatMap((app) => (app ? [...spellingsOf(app.id), plain(app.name ?? app.id)] : []));
    for (const name of this.#names) {
      if (spellings.includes(plain(name))) return name;
      const id = (await resolved(progress, session, name))?.id;
      if (id && spellings.includes(plain(id))) return name;
    }
    return undefined;
  }
}

/** A name that fits no app, or several, is still compared as it is written. */
async function resolved(progress: Progress, { driver }: Session, app: string): Promise<App | undefined> {
  try {
    return await driver.resolveApp?.(progress, app);
  } catch (error) {
    if (hasCode(error, 'bad_input', 'not_found', 'ambiguous', 'step_failed')) return undefined;
    throw error;
  }
}
