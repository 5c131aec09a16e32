import { spawn } from 'node:child_process';
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, normalize } from 'node:path';
import { findProgram } from '../../../src/core/programs.ts';

/** Android's own shell, where this computer has it. */
export const SHELL = findProgram(['mksh', 'sh'], process.env);

const u32 = (...values) => Buffer.from(Uint32Array.from(values).buffer);

/** Calls `take(unread)` until it returns 0, the count of bytes that it used. */
function framed(take) {
  let unread = Buffer.alloc(0);
  return (chunk) => {
    unread = Buffer.concat([unread, chunk]);
    for (let used = take(unread); used > 0; used = take(unread)) unread = unread.subarray(used);
  };
}

/** `shell,v2`: hands the command to a real shell. On a terminal, lines end in CRLF and a hang-up reaches every process. */
export function shellService(command, terminal, stream, { env, root, running }) {
  const child = spawn(SHELL, ['-c', command], { env, cwd: root, detached: true });
  running.add(child);
  const send = (id, data) => stream.write(Buffer.concat([Buffer.of(id), u32(data.length), data]));
  child.stdin.on('error', () => {});
  child.stdout.on('data', (data) => send(1, terminal ? Buffer.from(String(data).replaceAll('\n', '\r\n')) : data));
  child.stderr.on('data', (data) => send(2, data));
  child.on('close', (code) => {
    running.delete(child);
    send(3, Buffer.of(code ?? 129));
    stream.end();
  });
  return {
    data: framed((unread) => {
      if (unread.length < 5 || unread.length < 5 + unread.readUInt32LE(1)) return 0;
      const end = 5 + unread.readUInt32LE(1);
      if (unread[0] === 0) child.stdin.write(unread.subarray(5, end));
      if (unread[0] === 4) child.stdin.end();
      return end;
    }),
    hangUp() {
      if (terminal) signalGroup(child, 'SIGHUP');
      else child.kill('SIGHUP');
      for (const pipe of child.stdio) pipe.destroy();
    },
  };
}

export function signalGroup(child, signal) {
  try {
    process.kill(-child.pid, signal);
  } catch {
    // It has ended already.
  }
}

/** The old `shell:` and `exec:`, which the adb program uses: bare output, no exit code. */
export function plainService(command, stream, place) {
  const unwrapped = { write: (packet) => packet[0] !== 3 && stream.write(packet.subarray(5)), end: stream.end };
  return { ...shellService(command, false, unwrapped, place), data() {} };
}

/** `sync:`, on files that all lie under `root`. Like a phone's, `/system` cannot be written. */
export function syncService(stream, { root }) {
  const locate = (path) => (normalize(path).startsWith(`${root}/`) ? path : join(root, normalize(`/${path}`)));
  const reply = (id, ...parts) => stream.write(Buffer.concat([Buffer.from(id), ...parts]));
  let upload;
  const requests = {
    STAT(path) {
      const found = statSync(locate(String(path)), { throwIfNoEntry: false });
      reply('STAT', u32(found?.mode ?? 0, found?.size ?? 0, 0));
    },
    RECV(path) {
      if (String(path).endsWith('.private')) throw new Error('open failed: Permission denied');
      const bytes = readFileSync(locate(String(path)));
      for (let at = 0; at < bytes.length; at += 65536)
        reply('DATA', u32(Math.min(65536, bytes.length - at)), bytes.subarray(at, at + 65536));
      reply('DONE', u32(0));
    },
    SEND(spec) {
      upload = { path: String(spec).replace(/,\d+$/, ''), pieces: [] };
    },
    DATA: (piece) => upload.pieces.push(piece),
    DONE() {
      if (upload.path.startsWith('/system/')) throw new Error("couldn't create file: Read-only file system");
      mkdirSync(dirname(locate(upload.path)), { recursive: true });
      writeFileSync(locate(upload.path), Buffer.concat(upload.pieces));
      reply('OKAY', u32(0));
    },
    QUIT: stream.end,
  };
  return {
    data: framed((unread) => {
      if (unread.length < 8) return 0;
      const id = unread.toString('ascii', 0, 4);
      const end = 8 + (id === 'DONE' ? 0 : unread.readUInt32LE(4));
      if (unread.length < end) return 0;
      try {
        requests[id](unread.subarray(8, end));
      } catch ({ message }) {
        reply('FAIL', u32(Buffer.byteLength(message)), Buffer.from(message));
        stream.end();
      }
      return end;
    }),
    hangUp() {},
  };
}
