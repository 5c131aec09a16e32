import { MirroirError } from '../../core/errors.ts';
import type { DefineCommand } from '../cli.ts';
import { withDevice as withDeviceOption } from '../options.ts';

const define: DefineCommand = (command, cli) => {
  withDeviceOption(command).action(async (flags) => {
    const { withDevice } = await import('../../app/devices.ts');
    const found = await withDevice(cli.progress, await cli.workspace(flags), flags.device, ({ name, driver }) => {
      if (driver.calibrate) return driver.calibrate(cli.progress);
      throw new MirroirError('unsupported', `${name} has no pointer to calibrate`, { hint: 'Only a hid device needs it.' });
    });
    cli.print(found);
  });
};

export default define;
