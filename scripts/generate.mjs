import { writeWhole } from '../dist/core/files.js';
import { generatedFiles } from './generated.mjs';

for (const [path, content] of Object.entries(await generatedFiles())) await writeWhole(path, content);
