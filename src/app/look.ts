import { resolve } from 'node:path';
import { writeWhole } from '../core/files.ts';
import { type Box, centerOf } from '../core/geometry.ts';
import { NO_HINTS, toRect } from '../core/hints.ts';
import { decodePicture, editPicture, type Picture } from '../core/picture.ts';
import type { Progress } from '../core/progress.ts';
import { restingScreen } from '../device/settle.ts';
import { outline } from '../vision/draw.ts';
import { withDevice } from './devices.ts';
import type { Workspace } from './workspace.ts';

export interface Place {
  text: string;
  x: number;
  y: number;
  box: [number, number, number, number];
}

/** Where to look: a picture file, or a device. */
export interface View {
  image?: string;
  device?: string;
  locale?: string;
}

export function placeOf({ text, box }: { text: string; box: Box }): Place {
  const { x, y } = centerOf(box);
  return { text, x: Math.round(x), y: Math.round(y), box: toRect(box) };
}

/** The picture to read. The engine loads meanwhile. */
async function pictureOf(progress: Progress, workspace: Workspace, { image, device }: View, labels: string[]): Promise<Picture> {
  const timeoutMs = workspace.settings.timeout * 1000;
  // A fault of the engine is for the reading to report.
  workspace.reader.warmUp(progress, labels).catch(() => {});
  return image === undefined
    ? withDevice(progress, workspace, device, async (session) => {
        const frame = await restingScreen({ session, progress, hints: NO_HINTS, timeoutMs });
        const { Guard } = await import('./guard.ts');
        await new Guard(workspace, { access: 'open' }).apps.refuseFront(progress, session);
        return frame;
      })
    : decodePicture(resolve(workspace.cwd, image));
}

/** Every match of each label, best first. */
export async function findLabels(progress: Progress, workspace: Workspace, view: View, labels: string[], exact = false) {
  const picture = await pictureOf(progress, workspace, view, labels);
  const results: { label: string; matches: Place[] }[] = [];
  for (const label of labels) {
    results.push({
      label,
      matches: (await workspace.reader.find(progress, picture, { text: label, exact }, { locale: view.locale })).map(placeOf),
    });
  }
  return results;
}

/** Every line of text. `output` is a PNG to draw their boxes in. */
export async function describeScreen(progress: Progress, workspace: Workspace, view: View, output?: string) {
  const picture = await pictureOf(progress, workspace, view, []);
  const lines = await workspace.reader.read(progress, picture, { locale: view.locale });
  if (output !== undefined) {
    const drawn = await editPicture(
      outline(
        picture,
        lines.map(({ box }) => box),
      ),
    );
    await writeWhole(resolve(workspace.cwd, output), await drawn.png().toBuffer());
  }
  return { width: picture.width, height: picture.height, lines: lines.map(placeOf) };
}
