import { type Child, h, svg } from '../../reporters/html/page/dom.ts';
import type { Refusal } from '../protocol.ts';

export { type Child, h, statusMark, svg } from '../../reporters/html/page/dom.ts';

const TOAST_MS = 8000;

const ICONS = {
  watch: 'M2 12s3.6-7 10-7 10 7 10 7-3.6 7-10 7S2 12 2 12ZM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6Z',
  control: 'M5 3l14 8-6 2-3 6Z',
  inspect: 'M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14ZM16 16l5 5',
  mark: 'M4 20l1-5L16 4l4 4L9 19ZM14 6l4 4',
  back: 'M15 5l-7 7 7 7',
  home: 'M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14Z',
  square: 'M6 6h12v12H6Z',
  play: 'M7 4l13 8-13 8Z',
  step: 'M5 5l10 7-10 7ZM19 5v14',
  theme: 'M20 14A8.5 8.5 0 1 1 10 4a7 7 0 0 0 10 10Z',
};

export const icon = (name: keyof typeof ICONS) =>
  svg('svg', { class: 'icon', viewBox: '0 0 24 24', 'aria-hidden': 'true' }, svg('path', { d: ICONS[name] }));

export const wordsOf = (error: unknown): string => {
  const { message, hint } = error as Refusal;
  return [message, hint].filter(Boolean).join('\n');
};

/** Tells of a refusal at the foot of the page. A stop is no news to whoever pressed it. */
export function complain(error: unknown): void {
  if ((error as Refusal).code === 'interrupted') return;
  const toast = h('p', { class: 'toast' }, wordsOf(error));
  toast.addEventListener('click', () => toast.remove());
  document.querySelector('.toasts')?.replaceChildren(toast);
  setTimeout(() => toast.remove(), TOAST_MS);
}

/** Whatever `act` throws is shown. */
export const attempt = async (act: () => unknown): Promise<void> => {
  try {
    await act();
  } catch (error) {
    complain(error);
  }
};

export function button(attributes: Parameters<typeof h>[1], act: () => unknown, ...children: Child[]): HTMLButtonElement {
  const made = h('button', { type: 'button', class: 'control', ...attributes }, ...children);
  made.addEventListener('click', () => attempt(act));
  return made;
}
