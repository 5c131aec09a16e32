import type { Static, TObject } from '@sinclair/typebox';
import type { Check } from './checks.ts';
import type { Point } from './geometry.ts';
import type { Direction, Gesture } from './gestures.ts';
import type { KeyPress } from './keys.ts';
import type { Picture } from './picture.ts';
import type { Progress } from './progress.ts';
import type { Settings } from './settings.ts';

/** Pixel rows; `bottom` is exclusive. */
export interface Rows {
  top: number;
  bottom: number;
}

/** The screen, upright as a person sees it. */
export interface Frame extends Picture {
  /**
   * The pixels are no older than this clock time: when the capture was asked for, or for a stream
   * the last moment known to look so, less the stream's lag. A frame older than an input says nothing of its effect.
   */
  at: number;
  /** Set when only these rows of `data`, which is still full size, hold the screen. */
  rows?: Rows[];
}

export interface CaptureOptions {
  /** Only these rows are needed. A driver takes the offer only where that is cheaper. */
  rows?: Rows[];
  /** A streaming driver that can ask the device itself does so, in case the stream has stalled. */
  fresh?: boolean;
}

/** What every driver does. It never matches text, waits for the UI or repeats an input. */
interface Basics {
  readonly platform: 'android' | 'ios' | 'web' | 'desktop';
  /** A streaming driver answers at once with its newest frame, keeping the same `data` while the picture is the same. */
  capture(progress: Progress, options?: CaptureOptions): Promise<Frame>;
  /** Returns once the finger is up, and lifts it when aborted. */
  touch(progress: Progress, gesture: Gesture): Promise<void>;
  key(progress: Progress, press: KeyPress): Promise<void>;
  /** Types into the focused field. Text that cannot be typed fails before the first key. Errors and logs never quote it. */
  type(progress: Progress, text: string): Promise<void>;
  /** Undoes whatever the driver changed and frees the device. Safe to call twice, and on a lost device. */
  close(progress: Progress): Promise<void>;
}

/** The session's eyes and hands, lent to a capability that works through the phone's own screens. */
export interface Hands {
  /** Waits for the label and taps it. `below` and `right_of` name a label that it lies beside. */
  tap(label: string, where?: { below?: string; right_of?: string; index?: number }): Promise<void>;
  /** Waits for any of the labels, and says which showed and where, in screen fractions. */
  waitFor(...labels: string[]): Promise<{ label: string; at: Point }>;
  /** Judges the settled screen. */
  isVisible(label: string): Promise<boolean>;
  scrollTo(label: string, direction?: Direction): Promise<void>;
  /** Sends raw driver input, then waits for the screen to settle. `changed` says whether the input had an effect. */
  act(input: (progress: Progress) => Promise<void>): Promise<{ changed: boolean; frame: Frame }>;
}

export interface App {
  /** A package name, bundle id or URL. */
  id: string;
  name?: string;
}

export const NETWORK_MODES = ['airplane_on', 'airplane_off', 'wifi_on', 'wifi_off', 'cellular_on', 'cellular_off'] as const;
export type NetworkMode = (typeof NETWORK_MODES)[number];

export const ORIENTATIONS = ['portrait', 'landscape', 'portrait_upside_down', 'landscape_right'] as const;
export type Orientation = (typeof ORIENTATIONS)[number];

/** A person's input as it happens, at clock time `at`. Points are screen fractions. */
export type ObservedInput = { at: number } & (
  | { kind: 'down' | 'move' | 'up'; point: Point }
  /** A wheel or trackpad scroll, as the finger movement that would do the same. */
  | { kind: 'wheel'; point: Point; by: Point }
  | { kind: 'text'; text: string }
  | { kind: 'key'; press: KeyPress }
  | { kind: 'button'; button: 'home' | 'back' | 'appSwitcher' }
);

/** What a driver may do besides. It has a capability exactly when it has the method. `app` is a display name or an id. */
export interface Capabilities {
  /** Streams only: resolves once there is a frame that `capture` has not yet returned. The caller bounds the wait. */
  nextFrame(): Promise<void>;
  /** Called before each scenario, for a device that starts each one afresh. */
  reset(progress: Progress): Promise<void>;

  home(progress: Progress, hands: Hands): Promise<void>;
  back(progress: Progress, hands: Hands): Promise<void>;
  appSwitcher(progress: Progress, hands: Hands): Promise<void>;
  spotlight(progress: Progress, hands: Hands): Promise<void>;
  hideKeyboard(progress: Progress, hands: Hands): Promise<void>;
  shake(progress: Progress, hands: Hands): Promise<void>;
  /** Empties the focused field. */
  clearText(progress: Progress, hands: Hands): Promise<void>;

  launch(progress: Progress, app: string, hands: Hands): Promise<void>;
  /** Force-quits. */
  resetApp(progress: Progress, app: string, hands: Hands): Promise<void>;
  clearState(progress: Progress, app: string, hands: Hands): Promise<void>;
  installApp(progress: Progress, file: string): Promise<void>;
  grantPermission(progress: Progress, app: string, permission: string): Promise<void>;
  openUrl(progress: Progress, url: string, hands: Hands): Promise<void>;
  setNetwork(progress: Progress, mode: NetworkMode, hands: Hands): Promise<void>;
  rotate(progress: Progress, orientation: Orientation): Promise<void>;
  currentApp(progress: Progress): Promise<App | undefined>;
  /** The installed app that a display name or id means, where the driver can tell. */
  resolveApp(progress: Progress, app: string): Promise<App | undefined>;
  listApps(progress: Progress): Promise<App[]>;

  /** Starts recording an MP4. The returned function stops it and finishes `file`. */
  recordVideo(progress: Progress, file: string): Promise<(progress: Progress) => Promise<void>>;
  /** The device's log since `reset` or connecting, and a sentence on the crash in it, if any. */
  deviceLog(progress: Progress): Promise<{ text: string; crash?: string }>;
  /** Reports a person's input on this device alone, until the returned function is called or `onEnd` is. */
  observe(
    progress: Progress,
    onInput: (input: ObservedInput) => void,
    onEnd: (error: Error) => void,
  ): Promise<() => Promise<void>>;
  /** The top of the soft keyboard as a screen fraction, or undefined while it is hidden. */
  keyboardTop(progress: Progress): Promise<number | undefined>;
  /** The accessibility tree, as the device writes it. */
  uiDump(progress: Progress): Promise<string>;
  /** Measures how the device answers its pointer, saves that for later runs, and says what it found. */
  calibrate(progress: Progress): Promise<string>;

  uninstallApp(progress: Progress, app: string): Promise<void>;
  pushFile(progress: Progress, local: string, remote: string): Promise<void>;
  pullFile(progress: Progress, remote: string, local: string): Promise<void>;
  shell(progress: Progress, command: string): Promise<{ stdout: string; stderr: string; exitCode: number }>;
}

export type Capability = keyof Capabilities;
export type Driver = Basics & Partial<Capabilities>;

/** A device as the user named it: `--device android:R58M`, or an entry of `targets.json`. */
export interface Target<Options = Record<string, unknown>> {
  /** As shown in reports. */
  name: string;
  driver: string;
  /** What follows the colon, or the entry's `address`. */
  address: string | undefined;
  /** The entry's other keys, checked against the driver's `options`. */
  options: Options;
}

export interface DriverContext {
  settings: Settings;
  env: Record<string, string | undefined>;
  cwd: string;
  /** `~/.mirroir-mcp`, for what a driver saves between runs. It may not exist yet. */
  homeDir: string;
  /** Keeps a credential out of every output. */
  addSecret(value: string): void;
  /** Tells the user something that they must do or know, such as a PIN to enter. */
  notify(message: string): void;
}

export interface DeviceListing {
  /** What to pass to `--device`. */
  device: string;
  description: string;
  /** Set when the device cannot be used as it is. */
  problem?: { state: string; hint: string };
}

/** A subcommand of `mirroir devices` that sets a device up, such as `pair`. */
export interface DriverCommand {
  name: string;
  summary: string;
  /** The names of its arguments, all required. */
  arguments: string[];
  /** Returns what to tell the user. */
  run(progress: Progress, values: string[], context: DriverContext): Promise<string>;
}

/** What a driver's file exports as its default. Heavy packages are imported inside these functions. */
export interface DriverDefinition<Options extends TObject = TObject> {
  summary: string;
  /** The keys that this driver's entries in `targets.json` may have, each with a description. */
  options: Options;
  /** Every capability that a connection can have; the step-by-driver table is made from it. */
  capabilities: readonly Capability[];
  /**
   * Names the physical device without disturbing it, so that two processes never drive it at once.
   * Left out where each connection is a device of its own.
   */
  identify?(progress: Progress, target: Target<Static<Options>>, context: DriverContext): Promise<string>;
  connect(progress: Progress, target: Target<Static<Options>>, context: DriverContext): Promise<Driver>;
  /** What is connected now. Empty, and quick, where the driver's tools are not installed. */
  discover?(progress: Progress, context: DriverContext): Promise<DeviceListing[]>;
  commands?: DriverCommand[];
  /** `targets` are this driver's entries in `targets.json`, and the device that `doctor --device` names. */
  checks: Check<DriverContext & { targets: Target<Static<Options>>[] }>[];
}

export const defineDriver = <Options extends TObject>(definition: DriverDefinition<Options>): DriverDefinition<Options> =>
  definition;
