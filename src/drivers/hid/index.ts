import { defineDriver } from '../../core/driver.ts';
import { checks } from './checks.ts';
import { HidOptions, portOf } from './options.ts';

export default defineDriver({
  summary: 'An iPhone with nothing installed: AirPlay for its screen, an ESP32-S3 board for its mouse and keyboard',
  options: HidOptions,
  capabilities: [
    'nextFrame',
    'home',
    'back',
    'appSwitcher',
    'spotlight',
    'clearText',
    'launch',
    'openUrl',
    'resetApp',
    'calibrate',
  ],
  identify: async (_, target) => `hid:${portOf(target)}`,
  connect: async (progress, target, context) => (await import('./connect.ts')).connect(progress, target, context),
  checks,
});
