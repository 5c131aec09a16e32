export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;

function fill<Made extends Element>(element: Made, attributes: Attributes, children: Child[]): Made {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/** Makes an element. A string becomes a text node, so a label is never read as markup. */
export const h = <Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes: Attributes = {}, ...children: Child[]) =>
  fill(document.createElement(tag), attributes, children);

export const bullets = (lines: string[]) => h('ul', {}, ...lines.map((line) => h('li', {}, line)));

export const svg = <Tag extends keyof SVGElementTagNameMap>(tag: Tag, attributes: Attributes = {}, ...children: Child[]) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const MARKS: Record<string, string> = { passed: '✓', flaky: '~', failed: '✕', error: '!', skipped: '–', running: '…' };

/** A status, told by shape as well as by colour. */
export const statusMark = (status: string): HTMLElement =>
  h('span', { class: 'mark', 'data-status': status, role: 'img', 'aria-label': status }, MARKS[status]);
