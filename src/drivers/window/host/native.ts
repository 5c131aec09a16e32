import koffi from 'koffi';
import { MirroirError, messageOf } from '../../../core/errors.ts';

export type Pointer = bigint;

/** Loads a C library. The result declares one of its functions from its prototype. */
export function library(path: string, hint: string) {
  try {
    const handle = koffi.load(path);
    return Object.assign(<Result = void>(prototype: string): ((...args: unknown[]) => Result) => handle.func(prototype), {
      /** The value of an exported pointer variable. */
      constant: (name: string): Pointer => koffi.decode(handle.symbol(name), 'void *'),
    });
  } catch (cause) {
    throw new MirroirError('setup', `Cannot load ${path}: ${messageOf(cause)}`, { cause, hint });
  }
}

/** Blocks, so that nothing can come between a key's press and its release. */
export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}
