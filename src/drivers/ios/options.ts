import { type Static, Type } from '@sinclair/typebox';
import type { Target } from '../../core/driver.ts';

const port = (description: string) => Type.Optional(Type.Integer({ minimum: 1, maximum: 65535, description }));

export const IosOptions = Type.Object({
  udid: Type.Optional(
    Type.String({ pattern: '^[0-9A-Fa-f][0-9A-Fa-f-]+$', description: 'The phone or simulator that the address leads to.' }),
  ),
  wdaPort: port('The port that WebDriverAgent listens on, where no URL is given. Default: MIRROIR_WDA_PORT, else 8100.'),
  mjpegPort: port("The port of WebDriverAgent's video stream. Default: 1000 above its own port."),
  stream: Type.Optional(Type.Boolean({ description: 'Set to false to take screenshots instead of reading the video stream.' })),
  streamLagMs: Type.Optional(
    Type.Integer({
      minimum: 0,
      maximum: 5000,
      description: 'How old a streamed frame may be on arrival. Default: 150 over USB and on a simulator, 400 over a network.',
    }),
  ),
  alerts: Type.Optional(
    Type.Union([Type.Literal('accept'), Type.Literal('dismiss')], {
      description: 'Answer every alert so. By default alerts stay, and a scenario taps their buttons.',
    }),
  ),
  apps: Type.Optional(
    Type.Record(Type.String(), Type.String({ minLength: 1 }), { description: 'Bundle ids by display name, for `launch`.' }),
  ),
});

export type IosTarget = Target<Static<typeof IosOptions>>;
