import { defineDriver } from '../../core/driver.ts';
import { checks } from './checks.ts';
import { connect, identify } from './connect.ts';
import { listPhones } from './listing.ts';
import { OptionsSchema } from './options.ts';
import { AdbServer, findAdb } from './server.ts';
import { wifiCommands } from './wifi.ts';

/** A phone that hangs must not cost the listing its deadline. */
const STATE_MS = 3000;

export default defineDriver({
  summary: 'Android phones and emulators over adb, with nothing installed on them',
  options: OptionsSchema,
  capabilities: [
    'reset',
    'home',
    'back',
    'appSwitcher',
    'hideKeyboard',
    'clearText',
    'launch',
    'resetApp',
    'clearState',
    'installApp',
    'grantPermission',
    'openUrl',
    'setNetwork',
    'rotate',
    'currentApp',
    'resolveApp',
    'listApps',
    'recordVideo',
    'deviceLog',
    'observe',
    'keyboardTop',
    'uiDump',
    'uninstallApp',
    'pushFile',
    'pullFile',
    'shell',
  ],
  identify,
  connect,
  async discover(progress, { env }) {
    const server = new AdbServer(env);
    if (findAdb(env)) await server.start(progress);
    if (!(await server.isRunning(progress, STATE_MS))) return [];
    return (await listPhones(progress, server, STATE_MS)).map(({ listing }) => listing);
  },
  commands: wifiCommands,
  checks,
});
