import { basename } from 'node:path';
import { Type } from '@sinclair/typebox';
import { defineStep } from './definition.ts';
import { fields, Text } from './fields.ts';

export const run = defineStep({
  name: 'run',
  summary: "Run another scenario file's steps.",
  args: fields(
    {
      file: Text('The file, named from the folder of this scenario.', 'file'),
      env: Type.Optional(
        Type.Record(Type.String(), Type.String(), { description: 'Variables for that file. They win over all others.' }),
      ),
    },
    { bare: 'file' },
  ),
  effect: 'input',
  examples: ['run: { file: sign-in.yaml, env: { USER: ada } }'],
  plan: ({ file, env = {} }) => ({ includes: { file, env } }),
  describe: ({ file }) => basename(file),
  async run({ runSteps }) {
    try {
      await runSteps('steps');
    } catch (error) {
      // The first failure is the one to report.
      await runSteps('after').catch(() => {});
      throw error;
    }
    await runSteps('after');
  },
});
