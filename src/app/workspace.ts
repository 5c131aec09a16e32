import { homedir } from 'node:os';
import { join } from 'node:path';
import type { DriverContext } from '../core/driver.ts';
import { Secrets } from '../core/secrets.ts';
import type { Settings } from '../core/settings.ts';
import { createReader } from '../vision/reader.ts';
import type { TextReader } from '../vision/text.ts';
import { loadSettings, type SettingFlags } from './settings.ts';

const CONFIG_FOLDER = '.mirroir-mcp';

export interface WorkspaceOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  flags?: SettingFlags;
  /** Used in place of the flags, the files and the environment. */
  settings?: Settings;
  /** Shares the caller's, so that its own output can be masked too. */
  secrets?: Secrets;
  /** Tells the user something outside any report. */
  notify(message: string): void;
}

/** The project and the user that a command works for. Drivers see it as their context. */
export class Workspace implements DriverContext {
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly projectDir: string;
  readonly homeDir: string;
  /** The project's folder, then the home one. */
  readonly configDirs: string[];
  readonly scenarioDirs: string[];
  readonly settings: Settings;
  readonly secrets: Secrets;
  /** Its engines load on first use. Each device takes a fork. */
  readonly reader: TextReader;
  readonly notify: (message: string) => void;
  readonly addSecret = (value: string): void => this.secrets.addCredential(value);

  constructor({ cwd, env, flags = {}, settings, secrets = new Secrets(), notify }: WorkspaceOptions) {
    this.cwd = cwd;
    this.env = env;
    this.secrets = secrets;
    this.notify = (message) => notify(secrets.mask(message));
    this.projectDir = join(cwd, CONFIG_FOLDER);
    this.homeDir = join(env.HOME ?? homedir(), CONFIG_FOLDER);
    this.configDirs = [...new Set([this.projectDir, this.homeDir])];
    this.scenarioDirs = [...new Set([this.projectDir, cwd, this.homeDir])].map((folder) => join(folder, 'scenarios'));
    this.settings = settings ?? loadSettings(flags, this.configDirs, env, (message) => this.notify(`warning: ${message}`));
    this.reader = createReader({ env, homeDir: this.homeDir });
  }

  close(): Promise<void> {
    return this.reader.close();
  }
}
