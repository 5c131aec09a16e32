import { type Static, Type } from '@sinclair/typebox';
import type { Target } from '../../core/driver.ts';

const text = (description: string) => Type.Optional(Type.String({ minLength: 1, description }));

export const AppiumOptions = Type.Object({
  capabilities: Type.Optional(
    Type.Record(Type.String(), Type.Unknown(), {
      description: 'W3C capabilities; strings may hold ${VAR}. Default: the JSON in MIRROIR_APPIUM_CAPABILITIES.',
    }),
  ),
  user: text("The grid's user name, as ${VAR}. BrowserStack's and Sauce Labs's own variables are read by default."),
  key: text("The grid's password or access key, as ${VAR}."),
  apps: Type.Optional(
    Type.Record(Type.String(), Type.String({ minLength: 1 }), {
      description: 'Package names, bundle ids or, for a desktop browser, URLs by display name, for `launch`.',
    }),
  ),
  url: text('For a desktop browser: the page that each scenario starts on.'),
  startTimeout: Type.Optional(
    Type.Number({
      exclusiveMinimum: 0,
      maximum: 3600,
      description: "Seconds to wait for a session, a grid's queue included. Default: 300.",
    }),
  ),
});

export type AppiumTarget = Target<Static<typeof AppiumOptions>>;
