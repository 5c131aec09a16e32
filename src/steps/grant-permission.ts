import { defineStep } from './definition.ts';
import { App, fields, Text } from './fields.ts';

export const grantPermission = defineStep({
  name: 'grant_permission',
  summary: 'Give an app a permission, so that it does not ask.',
  args: fields({ app: App, permission: Text("The platform's name for it, such as camera.") }),
  effect: 'destructive',
  needs: ['grantPermission'],
  examples: ['grant_permission: { app: Settings, permission: camera }'],
  plan: ({ app }) => ({ app }),
  describe: ({ app, permission }) => `${permission} to ${app}`,
  run: ({ device }, { app, permission }) =>
    device.perform((progress) => device.can('grantPermission')(progress, app, permission)),
});
