import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { Value } from '@sinclair/typebox/value';
import { inject } from 'vitest';
import { SettingsSchema } from '../../src/core/settings.ts';

/** A new empty folder, removed when the test run ends. */
export const scratch = () => mkdtempSync(join(inject('scratch'), 'case-'));

/** A `DriverContext` that notes its secrets and notices. */
export function driverContext({ env = {}, settings = {} } = {}) {
  const cwd = scratch();
  const secrets = [];
  const notices = [];
  return {
    settings: Value.Default(SettingsSchema, { ...settings }),
    env: { ...process.env, ...env },
    cwd,
    homeDir: join(cwd, 'home'),
    secrets,
    notices,
    addSecret: (value) => secrets.push(value),
    notify: (message) => notices.push(message),
  };
}
