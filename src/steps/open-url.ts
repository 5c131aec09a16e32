import { defineStep } from './definition.ts';
import { fields, Text } from './fields.ts';

export const openUrl = defineStep({
  name: 'open_url',
  summary: 'Open a web address or a deep link.',
  args: fields({ url: Text('The address.') }, { bare: 'url' }),
  effect: 'input',
  needs: ['openUrl'],
  examples: ['open_url: https://example.com'],
  run: ({ device }, { url }) => device.perform((progress, hands) => device.can('openUrl')(progress, url, hands)),
});
