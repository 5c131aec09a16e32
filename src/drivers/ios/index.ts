import { defineDriver } from '../../core/driver.ts';
import { checks } from './checks.ts';
import { connect } from './connect.ts';
import { discover, locate } from './locate.ts';
import { IosOptions } from './options.ts';

export default defineDriver({
  summary: 'An iPhone, iPad or simulator that runs WebDriverAgent',
  options: IosOptions,
  capabilities: [
    'nextFrame',
    'home',
    'back',
    'appSwitcher',
    'spotlight',
    'hideKeyboard',
    'shake',
    'clearText',
    'launch',
    'resetApp',
    'clearState',
    'installApp',
    'uninstallApp',
    'grantPermission',
    'openUrl',
    'setNetwork',
    'rotate',
    'currentApp',
    'resolveApp',
    'listApps',
    'recordVideo',
    'uiDump',
  ],
  async identify(progress, target, context) {
    const { identity, release } = await locate(progress, target, { ...context, notify: () => {} });
    await release(progress.detached());
    return `ios-${identity}`;
  },
  connect,
  discover,
  checks,
});
