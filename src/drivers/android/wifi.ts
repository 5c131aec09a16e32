import type { DriverCommand, DriverContext } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { deviceName } from './listing.ts';
import { AdbServer, Refusal } from './server.ts';

const WIFI_MS = 30_000;
const WHERE = 'Settings > Developer options > Wireless debugging';

function checked(address: string, example: string, portNeeded: boolean): string {
  const [whole, port] = /^(?:[\w.-]+|\[[\w:.%]+\])(?::(\d{1,5}))?$/.exec(address) ?? [];
  if (whole && (port ? Number(port) >= 1 && Number(port) <= 65535 : !portNeeded)) return port ? address : `${address}:5555`;
  throw new MirroirError('bad_input', `"${address}" is not an address and port`, {
    hint: `Give it as the phone shows it under ${example}.`,
  });
}

/** The server reports a failure as an ordinary answer, or as a refusal. */
async function request(progress: Progress, { env }: DriverContext, service: string): Promise<string> {
  const server = new AdbServer(env);
  await server.start(progress);
  return server.ask(progress, service, WIFI_MS).catch((error) => {
    if (error instanceof Refusal) return error.message;
    throw error;
  });
}

export const wifiCommands: DriverCommand[] = [
  {
    name: 'pair',
    summary: 'Pair with an Android 11 or later phone for debugging over Wi-Fi',
    arguments: ['address', 'code'],
    async run(progress, [given = '', code = ''], context) {
      const dialog = `${WHERE} > Pair device with pairing code`;
      const address = checked(given, dialog, true);
      if (!/^\d{6}$/.test(code))
        throw new MirroirError('bad_input', 'A pairing code has six digits', { hint: `The phone shows it under ${dialog}.` });
      context.addSecret(code);
      const answer = await request(progress, context, `host:pair:${code}:${address}`);
      if (answer.startsWith('Successfully paired'))
        return `Paired with ${address}. Now run \`mirroir devices connect\` with the address under ${WHERE}; its port is another.`;
      if (/unknown host service/.test(answer))
        throw new MirroirError('setup', 'This adb is too old to pair', {
          hint: 'Install platform tools 30 or later and run `adb kill-server`; or plug the phone in once and run `adb tcpip 5555`.',
        });
      throw new MirroirError('device_error', `Cannot pair with ${address}: ${answer.trim()}`, {
        hint: 'Keep the pairing dialog open, since its port and code change each time, and use the same network as the phone.',
      });
    },
  },
  {
    name: 'connect',
    summary: 'Connect to an Android phone over Wi-Fi',
    arguments: ['address'],
    async run(progress, [given = ''], context) {
      const address = checked(given, WHERE, false);
      const answer = await request(progress, context, `host:connect:${address}`);
      if (/^(already )?connected to/.test(answer)) return `Connected. Use it with --device ${deviceName(address)}`;
      throw new MirroirError('device_error', `Cannot connect to ${address}: ${answer.trim()}`, {
        hint: /authenticate/.test(answer)
          ? 'Accept "Allow debugging?" on the phone.'
          : `Check the address under ${WHERE}, and run \`mirroir devices pair\` first if this computer is new to the phone.`,
      });
    },
  },
];
