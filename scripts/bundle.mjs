// The second half of the build, after tsc: the pages, and the two entry points as a few large files.
// Node takes longer to find and link some 500 small modules than to run them.
import { readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

/** Plain JavaScript that most commands load. The other packages stay where npm put them. */
const INLINED = ['@sinclair/typebox', 'ajv', 'chalk', 'commander', 'fastest-levenshtein', 'lru-cache', 'tinyglobby', 'yaml'];
const { dependencies, optionalDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const shared = { bundle: true, outbase: 'src', outdir: 'dist', logLevel: 'warning' };

rmSync('dist/chunks', { recursive: true, force: true });
await Promise.all([
  build({ ...shared, entryPoints: ['src/**/page/main.*'], minify: true }),
  build({
    ...shared,
    entryPoints: ['src/cli/main.ts', 'src/index.ts'],
    platform: 'node',
    target: 'node20',
    format: 'esm',
    splitting: true,
    // As deep as `core/`, from where `packageFile` finds the package's root.
    chunkNames: 'chunks/[name]-[hash]',
    external: Object.keys({ ...dependencies, ...optionalDependencies }).filter((name) => !INLINED.includes(name)),
    // CommonJS packages ask for Node's own modules with `require`.
    banner: { js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);" },
  }),
]);
