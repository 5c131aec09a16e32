import { type MarkedFrame, withRegionsDrawn } from '../app/inspector.ts';
import { type Box, centerOf, contains } from '../core/geometry.ts';
import { quoted } from '../core/text.ts';
import { fields } from '../steps/fields.ts';
import { imageOf, scaleOf } from './pictures.ts';
import { sizeText } from './replies.ts';
import { defineTool, type Tool } from './tool.ts';

function regionText({ picture, lines }: MarkedFrame, region: Box): string {
  const [left, top, right, bottom] = [region.left, region.top, region.right, region.bottom].map((pixels) =>
    Math.round(pixels * scaleOf(picture)),
  );
  const inside = lines.filter(({ box }) => contains(region, centerOf(box))).map(({ text }) => quoted(text));
  return `${left},${top} to ${right},${bottom}${inside.length ? `, which reads ${inside.join(', ')}` : ''}`;
}

/** Offered under `--studio`. `marked` gives what the page holds now. */
export const markedFrameTool = (marked: () => MarkedFrame | undefined): Tool =>
  defineTool({
    name: 'get_marked_frame',
    description: 'Get the frame that the user froze in the studio, with the regions that they marked and their note.',
    args: fields({}),
    effect: 'read',
    deviceless: true,
    async run({ handsets }) {
      handsets.guard.permissions.demand('get_marked_frame');
      const frame = marked();
      if (!frame) return 'No frame is frozen. The user can freeze one with Mark on the studio page.';
      const lines = [
        `${sizeText(frame.picture)} of ${frame.device}, as it was when frozen.`,
        ...frame.regions.map((region, i) => `Region ${i + 1}: ${regionText(frame, region)}`),
        frame.note ? `The user's note: ${frame.note}` : 'There is no note.',
      ];
      return { content: [{ type: 'text', text: lines.join('\n') }, await imageOf(withRegionsDrawn(frame), 'plain')] };
    },
  });
