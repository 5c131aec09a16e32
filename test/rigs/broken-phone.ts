import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFile } from '../../src/core/package-files.ts';
import { mirroir } from './cli.ts';
import { scratch } from './context.ts';

/** What a breakage's script may call. It runs before the phone's own scripts have taken their copies of `Demo.h`. */
const TOOLS = `
const loaded = (work) => addEventListener('DOMContentLoaded', work);
const rename = (from, to) => {
  const { h } = Demo;
  Demo.h = (selector, ...children) => h(selector, ...children.flat().map((child) => (child === from ? to : child)));
};
const rewire = (name, instead) => loaded(() => {
  const { activate } = Demo;
  Demo.activate = (each, action) => activate(each, each === name ? () => instead(action) : action);
});
const style = (css) => document.head.append(Demo.h('style', css));
const pane = (css, ...children) => {
  const element = Demo.h('', ...children);
  element.style.cssText = 'position:fixed;z-index:99;display:grid;place-content:center;background:#fff;inset:0;' + css;
  return document.body.appendChild(element);
};
const spinner = () => Demo.h('span.spinner');
`;

/**
 * A project with a copy of the demo phone, and one scenario for each breakage: `{ name, app, steps, query, script }`.
 * The phone is sound until `breakAll`; after that, each scenario meets its own breakage.
 */
export function brokenPhone(breakages, { timeoutMs } = {}) {
  const cwd = scratch();
  const write = (path, text) => writeFileSync(join(cwd, path), text);
  cpSync(packageFile('examples/demo-phone'), join(cwd, 'phone'), { recursive: true });
  const page = readFileSync(join(cwd, 'phone/index.html'), 'utf8');
  write('phone/index.html', page.replace(/<script src="system\/core.js"><\/script>/, '$&<script src="break.js"></script>'));
  write('phone/break.js', '');
  for (const { name, app, steps, query = '' } of breakages) {
    const open = `open_url: "index.html?break=${name}${query}${app ? `#dev.mirroir.${app}` : ''}"`;
    write(`${name}.yaml`, `steps:\n${[open, ...steps].map((step) => `  - ${step}\n`).join('')}`);
  }

  const start = (command, chosen, flags = [], env = {}) =>
    mirroir([command, ...chosen.map(({ name }) => `${name}.yaml`), '--device', 'web:phone/index.html', ...flags], {
      cwd,
      env,
      timeoutMs,
    });
  const results = () => JSON.parse(readFileSync(join(cwd, 'run.json'), 'utf8')).scenarios;
  return {
    cwd,
    start,
    results,
    async test(chosen, flags = [], env = {}) {
      return { ...(await start('test', chosen, ['--json', 'run.json', ...flags], env)), scenarios: results() };
    },
    breakAll() {
      const scripts = breakages.map(({ name, script = '' }) => `if (sessionStorage.broken === '${name}') { ${script} }`);
      // `launch` loads the start page again, without the query.
      write('phone/break.js', [TOOLS, "sessionStorage.broken ||= Demo.options.get('break') ?? '';", ...scripts].join('\n'));
    },
  };
}
