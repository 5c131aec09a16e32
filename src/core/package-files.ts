import { fileURLToPath } from 'node:url';

/** The path of a file that ships in the package, such as `prompts/diagnosis.md` or `dist/vision/worker.js`. */
export const packageFile = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));
