import { NETWORK_MODES } from '../core/driver.ts';
import { defineStep } from './definition.ts';
import { Choice, fields } from './fields.ts';

export const setNetwork = defineStep({
  name: 'set_network',
  summary: 'Switch airplane mode, Wi-Fi or cellular data.',
  args: fields({ mode: Choice(NETWORK_MODES, 'What to switch.') }, { bare: 'mode' }),
  effect: 'destructive',
  needs: ['setNetwork'],
  examples: ['set_network: airplane_on'],
  run: ({ device }, { mode }) => device.perform((progress, hands) => device.can('setNetwork')(progress, mode, hands)),
});
