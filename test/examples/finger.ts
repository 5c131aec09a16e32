import { expect } from 'vitest';

/** Runs in the page: the centre of each occurrence of a text that is on screen and not covered. */
function findText(wanted) {
  const found = [];
  const keep = (element, { left, right, top, bottom }, whole) => {
    const x = (left + right) / 2;
    const uncovered = [top + 2, bottom - 2].every((y) => element.contains(document.elementFromPoint(x, y)));
    if (uncovered) found.push({ x, y: (top + bottom) / 2, whole });
  };
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (!` ${node.data} `.includes(` ${wanted} `)) continue;
    const range = new Range();
    range.selectNode(node);
    keep(node.parentElement, range.getBoundingClientRect(), node.data === wanted);
  }
  for (const input of document.querySelectorAll('input')) {
    if ((input.value || input.placeholder) === wanted) keep(input, input.getBoundingClientRect(), true);
  }
  return found.some(({ whole }) => whole) ? found.filter(({ whole }) => whole) : found;
}

/** Works a phone by real touches, reading the DOM where mirroir would use OCR. */
export function fingerOn(phone) {
  const { page, size } = phone;
  const settle = () =>
    page.evaluate(async () => {
      for (const animation of document.getAnimations()) {
        if (animation.effect.getTiming().iterations === 1) animation.finish();
      }
      await new Promise(requestAnimationFrame);
    });
  const find = async (text) => {
    await settle();
    return (await page.evaluate(findText, text)).map(({ x, y }) => ({ x: x / size.width, y: y / size.height }));
  };
  const sees = (text) => expect.poll(() => find(text), { timeout: 20_000, message: text }).not.toEqual([]);
  const locate = async (target) => {
    const { text, index, right_of } = typeof target === 'string' ? { text: target } : target;
    await sees(text);
    const [anchor] = right_of ? await find(right_of) : [];
    const places = (await find(text)).filter(({ x, y }) => !anchor || (x > anchor.x && Math.abs(y - anchor.y) < 0.01));
    if (index === undefined) expect(places, text).toHaveLength(1);
    return places[index ?? 0];
  };
  return {
    find,
    sees,
    locate,
    settle,
    async tap(target) {
      const { x, y } = await locate(target);
      await page.evaluate(() => {
        window.clicked = new Promise((resolve) => addEventListener('click', () => resolve(), { once: true }));
      });
      await Promise.all([phone.down({ x, y }), phone.up()]);
      await page.evaluate(() => window.clicked);
    },
    async drag(from, to) {
      await settle();
      await phone.down(from);
      for (const part of [0.25, 0.5, 0.75, 1]) {
        await phone.move({ x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part });
      }
      await phone.up();
    },
  };
}
