import type { ObservedInput } from '../../core/driver.ts';
import { MirroirError, toMirroirError } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import type { Camera } from './camera.ts';
import { readRotation, reframe, turned } from './display.ts';
import { FingerTracker, type InputEvent, parseEvent, parseTouchscreens, type Touch, turnPoint } from './getevent.ts';
import { broken, type Link } from './link.ts';

const START_MS = 10_000;

function pressOf({ code, value }: InputEvent, at: number): ObservedInput | undefined {
  if (value !== 1) return undefined;
  if (code === 'KEY_HOME' || code === 'KEY_HOMEPAGE') return { at, kind: 'button', button: 'home' };
  if (code === 'KEY_BACK') return { at, kind: 'button', button: 'back' };
  if (code === 'KEY_APPSELECT') return { at, kind: 'button', button: 'appSwitcher' };
  const key = { KEY_VOLUMEUP: 'volume_up', KEY_VOLUMEDOWN: 'volume_down', KEY_POWER: 'power' }[code];
  return typeof key === 'string' ? { at, kind: 'key', press: { key, modifiers: [] } } : undefined;
}

/** Reports fingers and hardware keys. What `input` injects never passes the kernel, and is not seen. */
export async function observe(
  progress: Progress,
  link: Link,
  camera: Camera,
  onInput: (input: ObservedInput) => void,
  onEnd: (error: Error) => void,
): Promise<() => Promise<void>> {
  const screens = parseTouchscreens(await link.read(progress, 'getevent', 'getevent -lp'));
  if (screens.length === 0)
    throw new MirroirError('unsupported', 'This phone shows no touchscreen to adb, so touches cannot be recorded', {
      hint: 'Record on another phone or an emulator; the scenario will still run on this one.',
    });
  const trackers = new Map(screens.map((screen) => [screen.path, new FingerTracker(screen)]));
  const background = progress.detached();
  let { rotation } = camera.display;
  let stopped = false;

  const report = async ({ kind, point }: Touch, at: number) => {
    // The panel's axes never turn, so ask how the screen lies whenever a finger comes down.
    if (kind === 'down') rotation = await readRotation(background, link).catch(() => rotation);
    const { physical, logical } = camera.display;
    const upright = turned(camera.shape.frame, camera.shape.logical.width === logical.width ? 0 : 1);
    onInput({ at, kind, point: turnPoint(reframe(point, physical, upright, logical), rotation) });
  };

  let queue = Promise.resolve();
  const enqueue = (work: () => void | Promise<void>) => {
    queue = queue.then(work).catch((error) => onEnd(toMirroirError(error)));
  };
  // The event that arrived soonest after it happened tells best how the two clocks differ.
  let offset = Number.POSITIVE_INFINITY;
  const take = (event: InputEvent, arrived: number) => {
    const at = event.ms === undefined ? arrived : event.ms + offset;
    const press = pressOf(event, at);
    if (press) enqueue(() => onInput(press));
    for (const touch of trackers.get(event.path)?.take(event) ?? []) enqueue(() => report(touch, at));
  };

  // On a terminal, getevent does not hold its lines back in a buffer.
  const channel = await link.watch(progress, 'getevent', START_MS, async (scope) => {
    const started = await link.spawn(scope, 'getevent -t', 'pty');
    let rest = '';
    // It lists the devices as it opens them, which shows that it is listening.
    const listening = new Promise<void>((resolve, reject) =>
      started.listen(
        (_, data) => {
          resolve();
          const lines = (rest + data.toString('latin1')).split('\n');
          rest = lines.pop()!;
          const events = lines.flatMap((line) => parseEvent(line) ?? []);
          const arrived = progress.now();
          for (const { ms } of events) if (ms !== undefined) offset = Math.min(offset, arrived - ms);
          for (const event of events) take(event, arrived);
        },
        () => reject(broken()),
      ),
    );
    await scope.race(listening);
    return started;
  });

  link
    .watch(background, 'getevent', Number.POSITIVE_INFINITY, async () => {
      await channel.ended;
      if (!stopped) throw broken();
    })
    .catch((error) => stopped || enqueue(() => onEnd(toMirroirError(error))));

  return async () => {
    stopped = true;
    channel.destroy();
    await queue;
  };
}
