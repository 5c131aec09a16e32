import type { Driver, DriverContext } from '../../core/driver.ts';
import type { Size } from '../../core/geometry.ts';
import type { Progress } from '../../core/progress.ts';
import type { AppiumTarget } from './options.ts';
import type { Session } from './session.ts';

export interface DialectKit {
  session: Session;
  target: AppiumTarget;
  context: DriverContext;
  /** The size of the last screenshot, taking one if the screen may have turned since. */
  frameSize(progress: Progress): Promise<Size>;
  /** The screen may have turned. */
  forgetSize(): void;
}

/** What differs between UiAutomator2, XCUITest and a desktop browser. */
export type Dialect = (progress: Progress, kit: DialectKit) => Promise<Omit<Driver, 'capture' | 'close'>>;

export const FOCUS_A_FIELD = 'Tap a text field first.';
