import { defineStep, type StepDefinition } from './definition.ts';
import { App, fields } from './fields.ts';

/** A step that does one capability of the driver to an app. */
const onApp = (
  name: string,
  capability: 'launch' | 'resetApp' | 'clearState',
  effect: StepDefinition['effect'],
  summary: string,
) =>
  defineStep({
    name,
    summary,
    args: fields({ app: App }, { bare: 'app' }),
    effect,
    needs: [capability],
    examples: [`${name}: Settings`],
    plan: ({ app }) => ({ app }),
    run: ({ device }, { app }) => device.perform((progress, hands) => device.can(capability)(progress, app, hands)),
  });

export const launch = onApp('launch', 'launch', 'input', 'Open an app, or bring it to the front.');
export const resetApp = onApp('reset_app', 'resetApp', 'destructive', 'Force-quit an app.');
export const clearState = onApp(
  'clear_state',
  'clearState',
  'destructive',
  "Erase an app's data, as if it were newly installed.",
);
