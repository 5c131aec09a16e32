import type { ReportOptions } from '../options.ts';
import { resultFile } from '../result-file.ts';

export const htmlReporter = ({ html, folders = [] }: ReportOptions) =>
  resultFile(html, async (result) => (await import('./document.ts')).renderDocument(result, folders));
