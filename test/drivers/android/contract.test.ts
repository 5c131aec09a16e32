import { describe } from 'vitest';
import { NO_ADB } from '../../rigs/android/index.ts';
import { driverContract } from '../contract.ts';
import { openProbe } from './connected.ts';

describe.skipIf(NO_ADB)('through the real adb server', () => driverContract('android at 1080x2400', openProbe));
