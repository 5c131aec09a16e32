import { decodePicture } from '../../src/core/picture.ts';
import { findBrowser } from '../../src/drivers/web/browser.ts';
import { openPhone } from '../rigs/phone.ts';

export const noBrowser = !process.env.CI && !(await findBrowser(undefined, process.env).catch(() => undefined));

const STYLE = `<!doctype html><meta charset=utf-8><meta name=viewport content="width=device-width,initial-scale=1"><style>
*{box-sizing:border-box} body{margin:0;font:17px Inter,Roboto,sans-serif;background:#f4f4f8;color:#151515}
h1{font-size:30px;margin:44px 16px 12px} p{margin:16px} .row{background:#fff;padding:13px 16px;border-bottom:1px solid #ddd}
.button{margin:14px 16px;padding:12px;border-radius:10px;background:#1668f0;color:#fff;text-align:center}
input{display:block;width:358px;margin:12px 16px;padding:12px;font:inherit;border:1px solid #bbb;border-radius:10px}
</style>`;

export const rows = (...texts) => texts.map((text) => `<div class=row>${text}</div>`).join('');
export const buttons = (...texts) => texts.map((text) => `<div class=button>${text}</div>`).join('');

/** Draws phone screens. Each comes with the boxes of its `<a>` elements, by id or text, in picture pixels. */
export async function openScreens({ scale = 2, quality = undefined } = {}) {
  const phone = await openPhone({ url: 'about:blank', scale });
  return {
    async draw(html) {
      await phone.page.setContent(STYLE + html);
      const links = await phone.page.$$eval('a', (all) =>
        all.map((a) => [a.id || a.textContent, a.getBoundingClientRect().toJSON()]),
      );
      const boxes = links.map(([name, { left, top, right, bottom }]) => [
        name,
        { left: left * scale, top: top * scale, right: right * scale, bottom: bottom * scale },
      ]);
      const picture = await decodePicture(await phone.screenshot(quality ? 'jpeg' : 'png', quality));
      return { picture, boxes: Object.fromEntries(boxes) };
    },
    close: phone.close,
  };
}
