import { type Static, Type } from '@sinclair/typebox';
import { fields, Steps, Text } from '../steps/fields.ts';

const Names = (description: string) => Type.Optional(Type.Array(Type.String({ minLength: 1 }), { description }));

export const HeaderSchema = fields({
  name: Type.Optional(Text('What reports call it. By default, the name of the file.')),
  app: Type.Optional(Text('The app or apps that it is about. It launches nothing.')),
  description: Type.Optional(Text('What it checks, for the reader.')),
  tags: Names('For `--tag` and `--exclude-tag`.'),
  locale: Type.Optional(
    Text("The language of the device's screens, such as fr_CA. It chooses the OCR engine for regex targets and `remember`."),
  ),
  ios_min: Type.Optional(Text('The oldest iOS that it was written for, for the reader.')),
  env: Type.Optional(
    Type.Record(Type.String(), Type.String(), { description: 'Defaults for variables. The environment and `-e` win over them.' }),
  ),
  secrets: Names('Variables to keep out of every output, besides those named like a password, token, key, PIN or secret.'),
  before: Type.Optional(Steps('Steps that come first.')),
  steps: Steps('The steps.'),
  after: Type.Optional(Steps('Steps that come last, also after a failure.')),
});

export type Header = Static<typeof HeaderSchema>;
