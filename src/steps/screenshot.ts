import { Type } from '@sinclair/typebox';
import { editPicture } from '../core/picture.ts';
import { defineStep } from './definition.ts';
import { fields, Text } from './fields.ts';

export const screenshot = defineStep({
  name: 'screenshot',
  summary: 'Save the screen as a PNG, with secrets blacked out.',
  args: fields({ name: Type.Optional(Text('What to call the file.')) }, { bare: 'name' }),
  effect: 'read',
  examples: ['screenshot: receipt', 'screenshot'],
  async run({ device, save }, { name = 'screenshot' }) {
    const picture = await editPicture(await device.snapshot());
    const path = await save(
      'screenshot',
      name.replace(/\.png$/i, ''),
      'png',
      await picture.png({ compressionLevel: 3 }).toBuffer(),
    );
    return { message: path, data: { path } };
  },
});
