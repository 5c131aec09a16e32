import type { NetworkMode, Orientation } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { type Display, readRotation } from './display.ts';
import { comesTrue, order, type Phone, requireSdk } from './phone.ts';
import { sh } from './quote.ts';
import type { Undo } from './undo.ts';

const SWITCH_MS = 8000;

const RADIOS = {
  airplane: { name: 'airplane mode', command: 'cmd connectivity airplane-mode', state: 'settings get global airplane_mode_on' },
  wifi: { name: 'Wi-Fi', command: 'svc wifi', state: 'settings get global wifi_on' },
  cellular: { name: 'mobile data', command: 'svc data', state: 'settings get global mobile_data' },
};

/** adb reaches it by address or by an mDNS name. An emulator's link is a pipe whatever its serial. */
export const isOnNetwork = (serial: string, emulator: boolean): boolean => !emulator && /:\d+$|\._adb[\w-]*\._tcp/.test(serial);

export async function setNetwork(progress: Progress, phone: Phone, undo: Undo, mode: NetworkMode): Promise<void> {
  const [radio, wanted] = mode.split('_') as [keyof typeof RADIOS, 'on' | 'off'];
  if ((mode === 'wifi_off' || mode === 'airplane_on') && isOnNetwork(phone.link.serial, phone.emulator))
    throw new MirroirError('unsupported', `${mode} would cut the network that adb reaches ${phone.link.serial} over`, {
      hint: 'Connect the phone by USB for this scenario.',
    });
  if (radio === 'airplane') requireSdk(phone, 28, 'Airplane mode', 9);
  const { name, command, state } = RADIOS[radio];
  // Wi-Fi has two more states: 2 is on in spite of airplane mode, 3 is off because of it.
  const read = async () => (await phone.link.read(progress, `Reading ${name}`, state)).trim();
  const set = (on: boolean) => `${command} ${on ? 'enable' : 'disable'}`;
  await undo.arm(progress, name, async () => set(radio === 'airplane' ? (await read()) === '1' : (await read()) !== '0'));
  await order(progress, phone, { what: `turn ${name} ${wanted}`, script: set(wanted === 'on') });
  // With two SIMs that setting stays as it was, so it proves nothing.
  if (radio === 'cellular') return;
  if (!(await comesTrue(progress, SWITCH_MS, async () => ['1', '2'].includes(await read()) === (wanted === 'on'))))
    throw new MirroirError('step_failed', `The phone did not turn ${name} ${wanted}`, {
      hint: 'It may not allow this over adb; tap the switch in its Settings instead.',
    });
}

const TURNS: Record<Orientation, number> = { portrait: 0, landscape: 1, portrait_upside_down: 2, landscape_right: 3 };

export async function rotate(progress: Progress, phone: Phone, undo: Undo, display: Display, to: Orientation): Promise<void> {
  // A tablet is often wide when Android calls it unturned.
  const turns = (TURNS[to] + (display.logical.width > display.logical.height ? 3 : 0)) % 4;
  const put = (auto: string | number, rotation: string | number) =>
    sh`settings put system user_rotation ${rotation} && settings put system accelerometer_rotation ${auto}`;
  await undo.arm(progress, 'rotation', async () => {
    const script = 'settings get system accelerometer_rotation; settings get system user_rotation';
    const [auto, rotation] = (await phone.link.read(progress, 'Reading the rotation', script)).split('\n');
    return put(Number(auto) || 0, Number(rotation) || 0);
  });
  await order(progress, phone, { what: 'rotate the screen', script: put(0, turns) });
  if (!(await comesTrue(progress, SWITCH_MS, async () => (await readRotation(progress, phone.link)) === turns)))
    throw new MirroirError('step_failed', `The screen did not turn to ${to}`, {
      hint: 'The app in front may allow only one orientation, as most home screens do. Launch the app first.',
    });
}
