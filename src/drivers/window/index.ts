import { Type } from '@sinclair/typebox';
import { defineDriver } from '../../core/driver.ts';
import { parseKeyPress } from '../../core/keys.ts';
import { windowChecks } from './checks.ts';
import { chooseWindow } from './choose.ts';
import { selectorOptions } from './options.ts';
import { identifyWindow, Surface } from './surface.ts';
import { SHORTCUTS, windowDriver } from './window-driver.ts';

const shortcut = (step: string) => Type.Optional(Type.String({ description: `The keys for ${step}, such as alt+h.` }));

export default defineDriver({
  summary: 'Any desktop window on macOS or X11: an emulator, scrcpy or an app',
  options: Type.Object({
    ...selectorOptions,
    scroll: Type.Optional(
      Type.Union([Type.Literal('drag'), Type.Literal('wheel')], {
        description: 'How to swipe and scroll: `drag` (the default) suits a phone in a window, `wheel` a desktop app.',
      }),
    ),
    keys: Type.Optional(
      Type.Object(
        {
          home: shortcut('`home`'),
          back: shortcut('`back`'),
          app_switcher: shortcut('`app_switcher`'),
          spotlight: shortcut('`spotlight` and `launch`'),
          shake: shortcut('`shake`'),
        },
        {
          additionalProperties: false,
          description: "The window's shortcuts for the phone's buttons. Each one enables its step.",
        },
      ),
    ),
  }),
  capabilities: [...SHORTCUTS, 'launch', 'clearText', 'observe'],
  identify: (progress, { address, options }, context) =>
    identifyWindow(progress, context, (windows) => chooseWindow(windows, { address, ...options })),
  async connect(progress, { address, options }, context) {
    const { app_switcher, ...named } = options.keys ?? {};
    const keys = Object.fromEntries(
      Object.entries({ ...named, appSwitcher: app_switcher }).flatMap(([name, text]) =>
        text ? [[name, parseKeyPress(text)]] : [],
      ),
    );
    const surface = await Surface.open(progress, context, (windows) => chooseWindow(windows, { address, ...options }));
    const wheelFor = options.scroll === 'wheel' ? (['swipe', 'scroll'] as const) : [];
    return windowDriver(surface, context, { keys, wheelFor, wheelScale: 1 }).driver;
  },
  checks: windowChecks,
});
