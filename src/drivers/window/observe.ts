import type { Capabilities, ObservedInput } from '../../core/driver.ts';
import type { KeyPress } from '../../core/keys.ts';
import { Progress } from '../../core/progress.ts';
import type { ObserveOptions } from './host/observer.ts';
import { HostProcess } from './host-process.ts';

const BUTTONS = ['home', 'back', 'appSwitcher'] as const;
const CHECK_EVERY_MS = 500;

/** Listens from a host of its own, so that neither captures nor OCR delay an event. `keys` stand for the phone's buttons. */
export function observeWindow(
  env: Record<string, string | undefined>,
  id: number,
  options: ObserveOptions,
  keys: Partial<Record<(typeof BUTTONS)[number], KeyPress>>,
): Capabilities['observe'] {
  function withButtons(input: ObservedInput): ObservedInput {
    const spell = (press: KeyPress | undefined) => press && [press.key, ...press.modifiers].join();
    const button = input.kind === 'key' && BUTTONS.find((name) => spell(keys[name]) === spell(input.press));
    return button ? { kind: 'button', button, at: input.at } : input;
  }

  return async (progress, onInput, onEnd) => {
    const host = new HostProcess(env);
    const stopped = new AbortController();
    const watching = new Progress({ clock: progress.clock, signal: stopped.signal });
    const stop = () => {
      stopped.abort();
      return host.close(progress);
    };
    const epoch = performance.timeOrigin + performance.now() - progress.now();
    host.onInput = (input) => onInput(withButtons({ ...input, at: input.at - epoch }));
    try {
      await host.call(progress, 'observe', id, options);
    } catch (error) {
      await stop();
      throw error;
    }
    const watch = async () => {
      for (;;) {
        await watching.sleep(CHECK_EVERY_MS, host.ended);
        await host.call(watching, 'placement', id);
      }
    };
    watch().catch(async (error: Error) => {
      if (stopped.signal.aborted) return;
      await stop();
      onEnd(error);
    });
    return async () => {
      // The answer queues behind the events that the host has already heard.
      await host.call(watching, 'placement', id).catch(() => {});
      await stop();
    };
  };
}
