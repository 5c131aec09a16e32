import { type Static, Type } from '@sinclair/typebox';

/** Every key of `settings.json`. `MIRROIR_<SCREAMING_SNAKE>` sets one from the environment. */
export const SettingsSchema = Type.Object({
  timeout: Type.Number({
    exclusiveMinimum: 0,
    default: 15,
    description: 'Seconds that a touch or `wait_for` waits for its target.',
  }),
  screenshotDir: Type.String({
    minLength: 1,
    default: 'mirroir-test-results',
    description: 'Where screenshots, videos and device logs go.',
  }),
  keystrokeDelayUs: Type.Optional(
    Type.Integer({ minimum: 0, description: 'Microseconds between typed keys. Each driver has its own default.' }),
  ),
  clickHoldUs: Type.Optional(
    Type.Integer({ minimum: 0, description: 'Microseconds that a tap stays down. Each driver has its own default.' }),
  ),
  browser: Type.Optional(
    Type.String({ minLength: 1, description: 'The Chrome, Chromium or Edge executable for `web:`. Found by itself when unset.' }),
  ),
  headed: Type.Boolean({ default: false, description: 'Show the browser window of `web:`.' }),
});

export type Settings = Static<typeof SettingsSchema>;
