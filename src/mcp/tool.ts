import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { Static, TObject } from '@sinclair/typebox';
import type { Handset } from '../app/handset.ts';
import type { Handsets } from '../app/handsets.ts';
import type { Turn } from '../app/turn.ts';
import type { Capability } from '../core/driver.ts';
import type { Emit } from '../core/events.ts';
import type { Progress } from '../core/progress.ts';

/** What one client has chosen. */
export interface Connection {
  /** Set by `switch_target`. */
  device: string | undefined;
}

/** One call of a tool. */
export interface Call {
  /** Aborted when the client cancels, or goes. */
  progress: Progress;
  handsets: Handsets;
  connection: Connection;
  /** The device that the call names, else the connection's, else the default. */
  handset(): Promise<Handset>;
  /** Waits for that device's turn. */
  take<T>(work: (turn: Turn) => Promise<T>): Promise<T>;
  /** Tells a client that asked for progress of each step. */
  onEvent: Emit;
}

/** Text alone, or a whole result. The server masks secrets in either. */
export type Reply = string | CallToolResult;

export interface Tool<Args extends TObject = TObject> {
  /** Also the name of its permission. */
  name: string;
  description: string;
  args: Args;
  /** Set when `run` checks the arguments itself, and takes more than `args` shows. */
  lenient?: boolean;
  /** `adds` changes something, but can lose nothing. What an `input` does is up to the app. */
  effect: 'read' | 'adds' | 'input' | 'destructive';
  /** Set when it has nothing to do with any one device. */
  deviceless?: boolean;
  needs?: Capability[];
  run(call: Call, args: Static<Args>): Promise<Reply>;
}

export const defineTool = <Args extends TObject>(tool: Tool<Args>): Tool => tool;
