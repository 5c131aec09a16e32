import { Type } from '@sinclair/typebox';
import { MOST_CANDIDATES } from '../app/aiming.ts';
import { MirroirError } from '../core/errors.ts';
import { quoted } from '../core/text.ts';
import { fields } from '../steps/fields.ts';
import { imageOf } from './pictures.ts';
import { placeText, screenText, sizeText } from './replies.ts';
import { defineTool, type Tool } from './tool.ts';

const Switch = (description: string) => Type.Optional(Type.Boolean({ description }));

const screenshot = defineTool({
  name: 'screenshot',
  description: 'See the screen as a picture.',
  args: fields({}),
  effect: 'read',
  async run(call) {
    const sight = await call.take((turn) => turn.look({ ocr: false }));
    return { content: [await imageOf(sight.picture, 'plain'), { type: 'text', text: sizeText(sight) }] };
  },
});

const describeScreen = defineTool({
  name: 'describe_screen',
  description: 'Read the screen: each line of text with its id and x,y, and a picture with a coordinate grid.',
  args: fields({ skip_ocr: Switch('Only the picture.'), omit_screenshot: Switch('Only the text.') }),
  effect: 'read',
  async run(call, { skip_ocr = false, omit_screenshot = false }) {
    const { permissions } = call.handsets.guard;
    if (skip_ocr && omit_screenshot) throw new MirroirError('bad_input', 'skip_ocr and omit_screenshot together leave nothing');
    if (skip_ocr) permissions.demand('screenshot');
    const sight = await call.take((turn) => turn.look({ ocr: !skip_ocr }));
    const images = omit_screenshot || !permissions.allows('screenshot') ? [] : [await imageOf(sight.picture, 'grid')];
    return { content: [{ type: 'text', text: skip_ocr ? sizeText(sight) : screenText(sight) }, ...images] };
  },
});

const Label = Type.String({ minLength: 1, maxLength: 500 });

const find = defineTool({
  name: 'find',
  description: 'Say where labels are on the screen now, best match first, without waiting.',
  args: fields({
    text: Type.Union([Label, Type.Array(Label, { minItems: 1, maxItems: MOST_CANDIDATES })], {
      description: 'A label, or several.',
    }),
    exact: Type.Optional(Type.Boolean()),
  }),
  effect: 'read',
  async run(call, { text, exact }) {
    const labels = [text].flat();
    const found = await call.take((turn) => turn.find(labels.map((label) => ({ text: label, exact }))));
    const lines = labels.map((label, i) => {
      const places = (found.matches[i] ?? []).map((place) => placeText(place, found));
      return `${quoted(label)}: ${places.join('; ') || 'not found'}`;
    });
    return lines.join('\n');
  },
});

export const lookTools: Tool[] = [describeScreen, screenshot, find];
