import type { ReportOptions } from './options.ts';
import { resultFile } from './result-file.ts';

export const jsonReporter = ({ json }: ReportOptions) => resultFile(json, (result) => `${JSON.stringify(result, null, 2)}\n`);
