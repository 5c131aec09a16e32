import { defineStep } from './definition.ts';
import { fields, Text } from './fields.ts';

export const installApp = defineStep({
  name: 'install_app',
  summary: 'Install an app from a file.',
  args: fields({ file: Text('An .apk, .app or .ipa, named from the folder of the scenario.', 'file') }, { bare: 'file' }),
  effect: 'destructive',
  needs: ['installApp'],
  examples: ['install_app: app.apk'],
  run: ({ device }, { file }) => device.perform((progress) => device.can('installApp')(progress, file)),
});
