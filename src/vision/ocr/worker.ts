// The entry of a model runner: a thread of the main process, or a process of its own.
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../core/errors.ts';
import { type Jobs, jobs } from './jobs.ts';
import type { Pixels } from './plane.ts';

export interface Request {
  id: number;
  job: keyof Jobs;
  pixels: Pixels;
}

export type Reply = { id: number; result: unknown } | { id: number; error: string };

/** `gate[0]` is 1 while native code may be running, and `gate[1]` once the process is ending. */
const gate = (workerData as Int32Array | null) ?? new Int32Array(new SharedArrayBuffer(8));

async function answer({ id, job, pixels }: Request): Promise<void> {
  Atomics.store(gate, 0, 1);
  const leaving = Atomics.load(gate, 1) === 1;
  const reply: Reply = await (leaving ? Promise.reject('the process is ending') : jobs[job](pixels)).then(
    (result) => ({ id, result }),
    (error) => ({ id, error: messageOf(error) }),
  );
  Atomics.store(gate, 0, 0);
  Atomics.notify(gate, 0);
  if (parentPort) parentPort.postMessage(reply);
  else process.send!(reply);
}

let queue = Promise.resolve();
(parentPort ?? process).on('message', (request: Request) => {
  queue = queue.then(() => answer(request));
});
