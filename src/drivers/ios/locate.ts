import type { DeviceListing, DriverContext } from '../../core/driver.ts';
import { MirroirError, messageOf } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import type { StreamPlace } from './mjpeg.ts';
import type { IosTarget } from './options.ts';
import { bootedSimulators, type Simulator } from './simctl.ts';
import { forward, forwardCommands, type Ports, UDID, usbPhones } from './usb.ts';
import { localUrl, Wda } from './wda.ts';

/** A WebDriverAgent that answers, and the device that it runs on. */
export interface Located {
  url: URL;
  stream: StreamPlace;
  /** The same however the device was named. */
  identity: string;
  description: string;
  /** A real phone behind a port of this computer. */
  isOnCable: boolean;
  /** Set where this computer's tools are sure to act on that same device. */
  simulator?: string;
  phone?: string;
  /** Stops the port forward, if one was started. */
  release(progress: Progress): Promise<unknown>;
}

interface DeviceInfo {
  name?: string;
  uuid?: string;
  isSimulator?: boolean;
}

const MJPEG_ABOVE_WDA = 1000;
/** WebDriverAgent answers one call at a time, and another run's gesture may be playing. */
const FIRST_ANSWER_MS = 10_000;

const startOnSimulator = (udid: string) =>
  `Start it in a checkout of appium/WebDriverAgent: xcodebuild test -project WebDriverAgent.xcodeproj -scheme WebDriverAgentRunner -destination id=${udid}`;
const startOnPhone = (udid: string) =>
  `Unlock the phone and start the signed WebDriverAgent on it, from Xcode or with: ios runwda --udid=${udid} --bundleid=ID --testrunnerbundleid=ID --xctestconfig=WebDriverAgentRunner.xctest`;

const isLoopback = ({ hostname }: URL) => /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname);

function parseAddress({ address, options }: IosTarget, context: DriverContext): { url?: URL; udid?: string } {
  if (!address || UDID.test(address)) return { udid: address || options.udid };
  const url = /^https?:\/\//i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
  if (!url) {
    throw new MirroirError('bad_input', 'What follows "ios:" is neither a URL nor a UDID', {
      hint: 'Write ios:http://HOST:8100, or a UDID from "mirroir devices".',
    });
  }
  if (url.password) context.addSecret(url.password);
  url.search = url.hash = '';
  return { url, udid: options.udid };
}

function devicePorts(options: IosTarget['options'], { env }: DriverContext, url?: URL): Ports {
  const wda = url ? Number(url.port || 8100) : (options.wdaPort ?? Number(env.MIRROIR_WDA_PORT || 8100));
  if (!Number.isInteger(wda) || wda < 1 || wda > 65535)
    throw new MirroirError('bad_input', 'MIRROIR_WDA_PORT is not a port', { hint: 'Set it to a number, such as 8100.' });
  return { wda, mjpeg: options.mjpegPort ?? Math.min(wda + MJPEG_ABOVE_WDA, 65535) };
}

/** A simulator's WebDriverAgent does not know its UDID, only its name. */
const simulatorsNamed = (info: DeviceInfo, simulators: Simulator[]) =>
  simulators.filter(({ name }) => info.isSimulator && name === info.name);

/** Finds the target's WebDriverAgent, forwarding ports to a USB phone if need be. It starts no session. */
export async function locate(progress: Progress, target: IosTarget, context: DriverContext): Promise<Located> {
  const { url: given, udid } = parseAddress(target, context);
  const ports = devicePorts(target.options, context, given);
  const url = given ?? localUrl(ports.wda);
  const isHere = isLoopback(url);
  const isWanted = (id: string) => udid === undefined || id.toLowerCase() === udid.toLowerCase();
  // A URL works without the tools, so then their faults only cost what they would add.
  const unlessGiven = (error: unknown) => {
    if (!given || progress.signal.aborted) throw error;
    progress.log(messageOf(error));
    return [];
  };
  const [simulators, attached] = await Promise.all([
    isHere ? bootedSimulators(progress, context.env).catch(unlessGiven) : [],
    isHere || udid ? usbPhones(progress, context.env).catch(unlessGiven) : [],
  ]);
  const phones = attached.filter(isWanted);
  const phone = phones.length === 1 ? phones[0] : undefined;
  const wanted = simulators.filter((simulator) => isWanted(simulator.udid));

  async function describe(url: URL, mjpegPort: number, release: Located['release']): Promise<Located> {
    const info = await new Wda(url).call<DeviceInfo>(progress, '/wda/device/info');
    const named = simulatorsNamed(info, wanted);
    if (udid && wanted.length > 0 && named.length === 0) {
      throw new MirroirError('setup', `WebDriverAgent at ${url.origin} runs on "${info.name}", not on the simulator ${udid}`, {
        hint: 'Give each WebDriverAgent its own USE_PORT and MJPEG_SERVER_PORT, and set "wdaPort" in targets.json.',
      });
    }
    const simulator = named.length === 1 ? named[0]?.udid : undefined;
    const pace = isHere ? { framerate: 30, lagMs: 150 } : { framerate: 15, lagMs: 400 };
    return {
      url,
      stream: {
        host: url.hostname.replace(/^\[|\]$/g, ''),
        port: mjpegPort,
        ...pace,
        lagMs: target.options.streamLagMs ?? pace.lagMs,
      },
      identity: simulator ?? (info.uuid && UDID.test(info.uuid) ? info.uuid : (udid ?? url.host)),
      description: `${info.name ?? 'iPhone'}${info.isSimulator ? ' (simulator)' : ''}`,
      isOnCable: isHere && !info.isSimulator,
      simulator,
      phone: info.isSimulator ? undefined : phone,
      release,
    };
  }

  async function overUsb(id: string): Promise<Located> {
    const { local, stop } = await forward(progress, id, ports, context);
    try {
      const trouble = await new Wda(localUrl(local.wda)).trouble(progress, FIRST_ANSWER_MS);
      if (trouble === undefined) return await describe(localUrl(local.wda), local.mjpeg, stop);
      throw new MirroirError('setup', `WebDriverAgent does not answer on port ${ports.wda} of the phone ${id} (${trouble})`, {
        hint: startOnPhone(id),
      });
    } catch (error) {
      await stop(progress.detached());
      throw error;
    }
  }

  if (udid && !given && wanted.length === 0) {
    if (phone) return overUsb(phone);
    throw new MirroirError('setup', `No booted simulator or USB phone has the UDID ${udid}`, {
      hint: `Boot it or plug it in. Phones are found with libimobiledevice or go-ios; or run ${forwardCommands(ports, udid)}, and use --device ios.`,
    });
  }
  const trouble = await new Wda(url).trouble(progress, FIRST_ANSWER_MS);
  if (trouble === undefined) return describe(url, ports.mjpeg, async () => {});
  if (!given && phone) return overUsb(phone);
  if (!given && phones.length > 1) {
    throw new MirroirError('bad_input', `${phones.length} iPhones are plugged in`, {
      hint: `Choose one: ${phones.map((id) => `--device ios:${id}`).join(', ')}.`,
    });
  }
  const overCable = `Start WebDriverAgent on the phone, and forward its ports: ${forwardCommands(ports, phone)}.`;
  const overNetwork = 'Start WebDriverAgent on the phone, allow it Local Network access, and put both on the same network.';
  throw new MirroirError('setup', `WebDriverAgent does not answer at ${url.origin} (${trouble})`, {
    hint: wanted[0] ? startOnSimulator(wanted[0].udid) : isHere ? overCable : overNetwork,
  });
}

/** Booted simulators and USB phones. Only a simulator's WebDriverAgent is asked, since that needs no forward. */
export async function discover(progress: Progress, context: DriverContext): Promise<DeviceListing[]> {
  const [simulators, phones] = await Promise.all([bootedSimulators(progress, context.env), usbPhones(progress, context.env)]);
  let served: Simulator[] = [];
  if (simulators.length > 0) {
    const wda = new Wda(localUrl(devicePorts({}, context).wda));
    if (!(await wda.trouble(progress))) served = simulatorsNamed(await wda.call(progress, '/wda/device/info'), simulators);
  }
  return [
    ...simulators.map((simulator) => ({
      device: `ios:${simulator.udid}`,
      description: `${simulator.name}, ${simulator.system} simulator`,
      ...(!served.includes(simulator) && { problem: { state: 'no WebDriverAgent', hint: startOnSimulator(simulator.udid) } }),
    })),
    ...phones.map((udid) => ({ device: `ios:${udid}`, description: 'iPhone or iPad on USB' })),
  ];
}
