import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runProgram } from '../core/programs.ts';
import type { Transport } from './wire.ts';

const PAYLOAD = '${PAYLOAD}';
const PICTURE = '${PICTURE}';
/** Linux's limit on one argument. */
const ARGUMENT_BYTES = 131_071;

/** Runs the profile's program, with no shell. The request is one JSON object, and its pictures are files. */
export const command: Transport = async (progress, { profile, env, system, messages, data }) => {
  const folder = await mkdtemp(join(tmpdir(), 'mirroir-agent-'));
  try {
    const pictures = messages.flatMap((message) => message.pictures);
    const files = pictures.map((_, i) => join(folder, `screen-${i + 1}.jpg`));
    await Promise.all(files.map((file, i) => writeFile(file, pictures[i]!)));
    const request = data ?? { messages: messages.map(({ role, text }) => ({ role, text })) };
    const payload = JSON.stringify({ instructions: system, ...request, screenshots: files }, null, 2);

    const { command: program = '', args: written = [] } = profile;
    const args = written
      .flatMap((arg) => (arg.includes(PICTURE) ? files.map((file) => arg.replaceAll(PICTURE, () => file)) : [arg]))
      .map((arg) => arg.replaceAll(PAYLOAD, () => payload));
    if (args.some((arg) => Buffer.byteLength(arg) > ARGUMENT_BYTES))
      throw new Error(`the request is too long for an argument; without ${PAYLOAD} in args it goes to stdin`);
    const input = written.some((arg) => arg.includes(PAYLOAD)) ? '' : payload;
    // The caller's deadline ends it.
    const { stdout, stderr, exitCode } = await runProgram(progress, program, args, { timeoutMs: Infinity, env, input });
    if (exitCode) throw new Error(`${program} exited with ${exitCode}: ${stderr.trim() || stdout.trim()}`);
    return stdout;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
};
