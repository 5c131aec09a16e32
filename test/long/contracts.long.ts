import { describe } from 'vitest';
import { openProbe as openAndroid } from '../drivers/android/connected.ts';
import { driverContract } from '../drivers/contract.ts';
import { openProbe as openHid } from '../drivers/hid/probe.ts';
import { openProbe as openWindow } from '../drivers/window/probe.ts';
import { NO_ADB } from '../rigs/android/index.ts';
import { lacksDesktop } from '../rigs/desktop/x11.ts';
import { lacksRig } from '../rigs/hid/iphone.ts';

describe.skipIf(NO_ADB)('android', () => driverContract('a rotated phone', () => openAndroid('landscape')));

describe.skipIf(lacksDesktop())('window', () => driverContract('an undisturbed window', () => openWindow(false)));

// Nothing can correct the end of a drawn path, which gathers the pointer's drift.
describe.skipIf(lacksRig())('hid', () => driverContract('the relative pointer', () => openHid(false), { tolerance: 0.02 }));
