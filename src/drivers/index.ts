import type { DriverDefinition } from '../core/driver.ts';

/** Every driver, by the name that `--device` and a target's `type` use. */
export const drivers: Record<string, () => Promise<{ default: DriverDefinition }>> = {
  android: () => import('./android/index.ts'),
  hid: () => import('./hid/index.ts'),
  ios: () => import('./ios/index.ts'),
  appium: () => import('./appium/index.ts'),
  window: () => import('./window/index.ts'),
  mirroring: () => import('./mirroring/index.ts'),
  web: () => import('./web/index.ts'),
};
