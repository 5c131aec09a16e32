import type { Driver } from '../core/driver.ts';
import type { Box, Point } from '../core/geometry.ts';
import type { StepHints } from '../core/hints.ts';
import type { Picture } from '../core/picture.ts';
import type { Progress } from '../core/progress.ts';
import type { Secrets } from '../core/secrets.ts';
import type { TextLine, TextReader } from '../vision/text.ts';
import { Pace } from './pace.ts';
import type { Reaction } from './reaction.ts';
import { Screen } from './screen.ts';
import type { Target } from './target.ts';

/** A connected device, and what is remembered of it from one step to the next. */
export class Session {
  readonly name: string;
  readonly driver: Driver;
  readonly reader: TextReader;
  readonly secrets: Secrets;
  readonly screen: Screen;
  readonly pace = new Pace();
  /** The scenario's `locale`. */
  locale: string | undefined;
  /** The last input. */
  reaction: Reaction | undefined;
  /** What was last touched: the field that typing goes to. */
  field: { label: string; box: Box } | undefined;
  /** What has been typed since then, whose echo must not be taken for a control. */
  typed = '';
  /** A caret may be blinking. */
  hasTyped = false;
  /** Keys are going out just now. */
  typing = false;
  /** How far a replayed scroll ended from where it did when compiled. */
  drift: Point | undefined;
  /** Asked just before each input, which it may refuse by throwing. */
  beforeInput: ((progress: Progress) => Promise<void>) | undefined;
  /** Told of each input as it is sent. */
  readonly onInput = new Set<(reaction: Reaction) => void>();

  constructor(name: string, driver: Driver, reader: TextReader, secrets: Secrets) {
    this.name = name;
    this.driver = driver;
    this.reader = reader;
    this.secrets = secrets;
    this.screen = new Screen(driver);
  }

  /** What compiled hints are good for: the platform, and the size of the last frame. */
  get geometry(): string {
    const { last } = this.screen;
    return last ? `${this.driver.platform} ${last.width}x${last.height}` : '';
  }

  /** Every line in the picture, as read: it may hold secrets. */
  read(progress: Progress, picture: Picture, regions?: Box[]): Promise<TextLine[]> {
    return this.reader.read(progress, picture, { regions, locale: this.locale });
  }

  /** Starts a scenario with nothing carried over. */
  async reset(progress: Progress): Promise<void> {
    await this.driver.reset?.(progress);
    this.screen.forget();
    this.screen.earlier = [];
    this.reaction = undefined;
    this.field = undefined;
    this.typed = '';
    this.hasTyped = false;
    this.drift = undefined;
  }
}

/** One step's use of a session. */
export interface Scope {
  session: Session;
  progress: Progress;
  hints: StepHints;
  /** `--timeout`. */
  timeoutMs: number;
  /** The `while_visible` targets of the loops that the step is in. */
  repeating?: Target[];
}
