import { readFileSync } from 'node:fs';
import { globSync } from 'tinyglobby';

export const pages = globSync(['README.md', 'docs/*.md', 'skills/**/*.md']).map((file) => ({
  file,
  text: readFileSync(file, 'utf8'),
}));

/** The code blocks in a language, on one page or on all. */
export const blocksIn = (language, page) =>
  pages
    .filter(({ file }) => file === (page ?? file))
    .flatMap(({ text }) => [...text.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))].map(([, block]) => block));
