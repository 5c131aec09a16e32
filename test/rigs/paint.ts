import { decodePicture, editPicture } from '../../src/core/picture.ts';

const escapeXml = (text) => text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);

/** Draws a screen from items: `{ text, x, y, size, colour, bold, font }` with `y` on the baseline, or `{ box, colour, opacity }`. */
export function paint(items, { width = 390, height = 844, scale = 1, background = '#fff' } = {}) {
  const shapes = items.map(({ text, box, x = 16, y, size = 17, colour = '#111', opacity = 1, bold, font = 'Inter' }) =>
    box
      ? `<rect x="${box[0]}" y="${box[1]}" width="${box[2] - box[0]}" height="${box[3] - box[1]}" fill="${colour}" opacity="${opacity}"/>`
      : `<text x="${x}" y="${y}" font-family="${font}, sans-serif" font-size="${size}" font-weight="${bold ? 700 : 400}" fill="${colour}">${escapeXml(text)}</text>`,
  );
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${Math.round(width * scale)}" height="${Math.round(height * scale)}" viewBox="0 0 ${width} ${height}">
    <rect width="100%" height="100%" fill="${background}"/>${shapes.join('')}</svg>`;
  return decodePicture(Buffer.from(svg));
}

export const throughJpeg = async (picture, quality) =>
  decodePicture(await (await editPicture(picture)).jpeg({ quality }).toBuffer());

/** The box around whatever differs from the corner's colour between two rows. */
export function inkBox({ data, width, channels }, top, bottom) {
  const box = { left: width, top: bottom, right: 0, bottom: top };
  for (let y = Math.round(top); y < bottom; y++) {
    for (let x = 0; x < width; x++) {
      if (Math.abs(data[(y * width + x) * channels + 1] - data[1]) < 40) continue;
      Object.assign(box, {
        left: Math.min(box.left, x),
        top: Math.min(box.top, y),
        right: Math.max(box.right, x + 1),
        bottom: y + 1,
      });
    }
  }
  return box;
}
