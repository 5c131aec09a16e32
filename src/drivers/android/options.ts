import { type Static, Type } from '@sinclair/typebox';

export const OptionsSchema = Type.Object({
  adbHost: Type.Optional(Type.String({ minLength: 1, description: 'The computer whose adb server has the phone.' })),
  adbPort: Type.Optional(Type.Integer({ minimum: 1, maximum: 65535, description: 'The port of that adb server.' })),
  capture: Type.Optional(
    Type.Union([Type.Literal('auto'), Type.Literal('raw'), Type.Literal('png')], {
      description: 'How screenshots travel. `auto` takes whichever is faster on this link.',
    }),
  ),
});

export type Options = Static<typeof OptionsSchema>;
