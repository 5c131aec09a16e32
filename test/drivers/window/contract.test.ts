import { describe } from 'vitest';
import { lacksDesktop } from '../../rigs/desktop/x11.ts';
import { driverContract } from '../contract.ts';
import { openProbe } from './probe.ts';

describe.skipIf(lacksDesktop('galculator'))('on X11', () => {
  driverContract('window, while it is moved, covered and robbed of the focus,', () => openProbe(true));
});
