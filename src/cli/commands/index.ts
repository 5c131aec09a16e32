import type { DefineCommand } from '../cli.ts';

/** Every command: its summary, and its file, which is loaded only when it is called. */
export const commands: Record<string, [summary: string, load: () => Promise<{ default: DefineCommand }>]> = {
  test: ['run scenarios', () => import('./test.ts')],
  compile: ['run scenarios and keep what replay needs to skip OCR', () => import('./compile.ts')],
  record: ['write a scenario from what you do on a device', () => import('./record.ts')],
  list: ['list the scenarios', () => import('./list.ts')],
  init: ['write a first scenario', () => import('./init.ts')],
  demo: ['run the demo phone live, compile it and replay it', () => import('./demo.ts')],
  doctor: ['check this computer, the project and the devices', () => import('./doctor.ts')],
  devices: ['list the connected devices, or set one up', () => import('./devices.ts')],
  calibrate: ["measure how an iPhone's pointer answers the hid board", () => import('./calibrate.ts')],
  describe: ['print the text on a screen', () => import('./describe.ts')],
  find: ['say where labels are on a screen', () => import('./find.ts')],
  verbs: ['list the one-shot verbs: tap, type, launch, screenshot and the rest', () => import('./verbs.ts')],
  steps: ['do a few steps that come from no file', () => import('./steps.ts')],
  run: ['run a JavaScript file with a device ready', () => import('./run.ts')],
  do: ['have a model reach a goal, and save its path as a scenario', () => import('./do.ts')],
  mcp: ['serve the devices to an agent over MCP', () => import('./mcp.ts')],
  studio: ['watch, control and write scenarios on a local web page', () => import('./studio.ts')],
  'merge-reports': ["join the shards' JSON reports", () => import('./merge-reports.ts')],
};
