import { type Static, Type } from '@sinclair/typebox';
import type { DriverContext, Target } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';

const DEFAULT_PORT = 7300;
const SHORTEST_TOKEN = 16;
export const TOKEN_VARIABLE = 'MIRROIR_HID_TOKEN';

const text = (description: string) => Type.Optional(Type.String({ minLength: 1, description }));

export const HidOptions = Type.Object({
  token: text(`The TOKEN of the board's secrets.h. Default: ${TOKEN_VARIABLE}.`),
  trustAddress: text('The IP address of a board whose firmware has no token.'),
  listen: text("This computer's address to listen on for the board. Default: all of its IPv4 addresses."),
  pointer: Type.Optional(
    Type.Union([Type.Literal('absolute'), Type.Literal('relative')], {
      description: 'How to point. Default: absolute where the phone honours it.',
    }),
  ),
  frames: Type.Optional(
    Type.Array(Type.String(), {
      minItems: 1,
      description: 'A program and its arguments that write JPEG frames to standard output, in place of UxPlay.',
    }),
  ),
  receiverName: text("The name in the phone's Screen Mirroring list. Default: mirroir, and the port unless it is 7300."),
  waitSeconds: Type.Optional(
    Type.Number({ exclusiveMinimum: 0, description: 'How long to wait at the start for the board (15) and the picture (90).' }),
  ),
});

export type HidTarget = Target<Static<typeof HidOptions>>;

export function portOf({ address }: HidTarget): number {
  if (!address) return DEFAULT_PORT;
  const port = /^\d+$/.test(address) ? Number(address) : 0;
  if (port >= 1 && port <= 65535) return port;
  throw new MirroirError('bad_input', `"${address}" is not a port`, {
    hint: 'The board calls this computer, so give the COMPUTER_PORT of its secrets.h, as in hid:7300.',
  });
}

export function receiverNameOf(target: HidTarget): string {
  const port = portOf(target);
  return target.options.receiverName ?? (port === DEFAULT_PORT ? 'mirroir' : `mirroir ${port}`);
}

export function tokenOf({ options }: HidTarget, context: DriverContext): string | undefined {
  const token = options.token ?? context.env[TOKEN_VARIABLE];
  if (!token) return undefined;
  if (token.length < SHORTEST_TOKEN) {
    throw new MirroirError('bad_input', `The board's token is shorter than ${SHORTEST_TOKEN} characters`, {
      hint: 'Make one with `openssl rand -hex 16`, put it in secrets.h, and flash the board again.',
    });
  }
  context.addSecret(token);
  return token;
}
