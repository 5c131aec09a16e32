import { defineDriver } from '../../core/driver.ts';
import { checks } from './checks.ts';
import { connect } from './connect.ts';
import { AppiumOptions } from './options.ts';

/** No `identify`: each connection is a session of its own, and the server shares out its devices. */
export default defineDriver({
  summary: 'Any device behind Appium, Selenium Grid, BrowserStack or Sauce Labs',
  options: AppiumOptions,
  capabilities: [
    'reset',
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
  connect,
  checks,
});
