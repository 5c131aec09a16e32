import { describe } from 'vitest';
import { lacksRig } from '../../rigs/hid/iphone.ts';
import { driverContract } from '../contract.ts';
import { openProbe } from './probe.ts';

describe.skipIf(lacksRig())('hid', () => driverContract('the absolute pointer', () => openProbe(true)));
