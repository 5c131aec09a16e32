import { existsSync, readFileSync } from 'node:fs';
import { mkdtemp, rm, statfs } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Check } from '../core/checks.ts';
import type { DriverContext } from '../core/driver.ts';
import { displayPath } from '../core/files.ts';
import { packageFile } from '../core/package-files.ts';
import { findProgram, runProgram } from '../core/programs.ts';

/** Room for a run's screenshots and a video. */
const LEAST_FREE_BYTES = 100e6;
const FFMPEG_MS = 10_000;
const INSTALL_FFMPEG = 'Install it: apt-get install ffmpeg, or brew install ffmpeg.';

const node: Check<unknown> = {
  id: 'node',
  async run() {
    const least = JSON.parse(readFileSync(packageFile('package.json'), 'utf8')).engines.node.replace('>=', '');
    const { node: version } = process.versions;
    return version.localeCompare(least, 'en', { numeric: true }) >= 0
      ? { status: 'pass', message: `Node ${version} on ${process.platform} ${process.arch}` }
      : { status: 'fail', message: `Node ${version} is too old`, hint: `Install Node ${least} or later.` };
  },
};

const results: Check<DriverContext> = {
  id: 'results',
  async run(_progress, { cwd, settings }) {
    const folder = resolve(cwd, settings.screenshotDir);
    const name = displayPath(folder, cwd);
    // A run makes the folder; looking must not.
    let nearest = folder;
    while (!existsSync(nearest)) nearest = dirname(nearest);
    try {
      await rm(await mkdtemp(join(nearest, '.mirroir-')), { recursive: true });
    } catch (error) {
      return {
        status: 'fail',
        message: `${name} cannot be written to (${(error as NodeJS.ErrnoException).code})`,
        hint: `Make ${displayPath(nearest, cwd)} a folder that you can write to, or set "screenshotDir" in settings.json.`,
      };
    }
    const { bavail, bsize } = await statfs(nearest);
    if (bavail * bsize >= LEAST_FREE_BYTES) return { status: 'pass', message: `${name} can be written to` };
    return {
      status: 'warn',
      message: `${name} has ${Math.floor((bavail * bsize) / 1e6)} MB left`,
      hint: 'Free some disk space.',
    };
  },
};

const ffmpeg: Check<DriverContext> = {
  id: 'ffmpeg',
  async run(progress, { env }) {
    const program = findProgram(['ffmpeg'], env);
    if (!program) return { status: 'skip', message: 'ffmpeg is not installed; only --video needs it' };
    const { stdout, stderr, exitCode } = await runProgram(progress, program, ['-hide_banner', '-encoders'], {
      timeoutMs: FFMPEG_MS,
      env,
    });
    if (exitCode)
      return { status: 'fail', message: `${program} does not run: ${stderr.trim().split('\n')[0]}`, hint: INSTALL_FFMPEG };
    if (/\b\w*264\w*\b/.test(stdout)) return { status: 'pass', message: `${program} writes H.264` };
    return { status: 'warn', message: `${program} has no H.264 encoder, which --video needs`, hint: INSTALL_FFMPEG };
  },
};

export const computerChecks: Check<DriverContext>[] = [node, results, ffmpeg];
