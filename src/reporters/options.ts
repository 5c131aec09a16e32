/** A terminal or a pipe. */
export interface Sink {
  write(text: string): unknown;
  isTTY?: boolean;
}

export interface ReportOptions {
  /** Results go to `stdout`, progress to `stderr`. */
  terminal?: { stdout: Sink; stderr: Sink; colour: boolean; verbose: boolean };
  /** The files to write. */
  json?: string;
  junit?: string;
}
