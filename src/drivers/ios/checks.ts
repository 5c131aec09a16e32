import type { Check, CheckResult } from '../../core/checks.ts';
import type { DriverContext } from '../../core/driver.ts';
import { hasCode, messageOf, toMirroirError } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { worstOf } from '../shared/worst-check.ts';
import { UNLOCK } from './connect.ts';
import { discover, type Located, locate } from './locate.ts';
import { MjpegStream } from './mjpeg.ts';
import type { IosTarget } from './options.ts';
import { forwardCommands, forwardingTool, usbPhones } from './usb.ts';
import { Wda } from './wda.ts';

type Context = DriverContext & { targets: IosTarget[] };

const NOTHING: CheckResult = { status: 'skip', message: 'No iOS target, booted simulator or USB iPhone' };

/** Looks at each named target, or else at whatever is connected, where a fault is only a warning. */
async function onEachDevice(
  progress: Progress,
  context: Context,
  look: (located: Located, target: IosTarget) => Promise<CheckResult>,
  unreachable: (error: unknown) => CheckResult,
): Promise<CheckResult> {
  const named = context.targets.length > 0;
  const found = named ? [] : await discover(progress, context);
  const targets = [
    ...context.targets,
    ...found.map(({ device }) => ({ name: device, driver: 'ios', address: device.slice(4), options: {} })),
  ];
  const results = targets.map(async (target): Promise<CheckResult> => {
    let located: Located | undefined;
    try {
      located = await locate(progress, target, { ...context, notify: () => {} });
      return await look(located, target);
    } catch (error) {
      if (hasCode(error, 'interrupted')) throw error;
      return unreachable(error);
    } finally {
      await located?.release(progress.detached());
    }
  });
  const worst = worstOf(await Promise.all(results)) ?? NOTHING;
  return worst.status === 'fail' && !named ? { ...worst, status: 'warn' } : worst;
}

export const checks: Check<Context>[] = [
  {
    id: 'ios-usb',
    async run(progress, { env }) {
      const [phone] = await usbPhones(progress, env);
      if (!phone) return { status: 'skip', message: 'No iPhone found on USB' };
      const tool = forwardingTool(env);
      if (tool === 'iproxy') return { status: 'pass', message: 'iproxy forwards ports to the phone' };
      return {
        status: 'warn',
        message: tool ? 'go-ios opens the forwarded ports to your whole network' : 'Nothing can forward ports to the phone',
        hint: `Install iproxy and mirroir runs it. By hand, it is ${forwardCommands({ wda: 8100, mjpeg: 9100 }, phone)}.`,
      };
    },
  },
  {
    id: 'ios-wda',
    run: (progress, context) =>
      onEachDevice(
        progress,
        context,
        async ({ url, description }) =>
          (await new Wda(url).call(progress, '/wda/locked'))
            ? { status: 'fail', message: `${description} is locked`, hint: UNLOCK }
            : { status: 'pass', message: `WebDriverAgent answers on ${description}` },
        (error) => ({
          status: 'fail',
          message: messageOf(error),
          hint: toMirroirError(error).hint ?? 'Start WebDriverAgent again.',
        }),
      ),
  },
  {
    id: 'ios-stream',
    run: (progress, context) =>
      onEachDevice(
        progress,
        context,
        async ({ stream: place, description }, { options }) => {
          if (options.stream === false) return { status: 'skip', message: `The video stream of ${description} is switched off` };
          const stream = new MjpegStream(place, progress.clock);
          try {
            const frame = await progress.within(5000, 'the first frame', (wait) => stream.frames.latest(wait, () => 0));
            return { status: 'pass', message: `${description} streams video at ${frame.width}x${frame.height}` };
          } catch (error) {
            progress.signal.throwIfAborted();
            return {
              status: 'warn',
              message: `No video from ${description} (${messageOf(error)}), so each frame is a slower screenshot`,
              hint: `Forward WebDriverAgent's video port to port ${place.port}, or set "mjpegPort" in targets.json.`,
            };
          } finally {
            stream.close();
          }
        },
        () => ({ status: 'skip', message: 'The video stream needs WebDriverAgent' }),
      ),
  },
];
