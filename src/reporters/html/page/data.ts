import type { RunResult } from '../../../core/events.ts';
import type { ShowPicture } from './screen.ts';

/** What the report's file holds. */
export interface Report {
  result: RunResult;
  logs: Record<string, string | undefined>;
  showPicture: ShowPicture;
}

export function readReport(): Report {
  const { result, logs, pictureOf } = JSON.parse(document.getElementById('data')?.textContent ?? '');
  const showPicture: ShowPicture = (image, path) => {
    const element = document.getElementById(`picture-${pictureOf[path]}`);
    // The pictures lie at the file's end, and the last one to have arrived may be incomplete.
    if (!element?.nextSibling && document.readyState === 'loading')
      document.addEventListener('DOMContentLoaded', () => showPicture(image, path), { once: true });
    else if (element) image.src = element.textContent;
    else image.alt = `Not in this report: ${path}`;
  };
  return { result, logs, showPicture };
}
