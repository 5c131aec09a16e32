import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Makes the folder that `scratch()` works in. */
export function setup(project) {
  const root = mkdtempSync(join(tmpdir(), 'mirroir-test-'));
  project.provide('scratch', root);
  // No test may find or start the developer's own adb server.
  process.env.ADB_SERVER_SOCKET = `localfilesystem:${join(root, 'no-adb')}`;
  return () => rmSync(root, { recursive: true, force: true });
}
