/** A terminal or a pipe. */
export interface Sink {
  write(text: string): unknown;
  isTTY?: boolean;
}

export interface ReportOptions {
  /** Results go to `stdout`, progress to `stderr`. */
  terminal?: { stdout: Sink; stderr: Sink; colour: boolean; verbose: boolean };
  /** Whether the terminal gets all of a diagnosis, not only its cause. Unset for a command with no `--agent`. */
  evidence?: boolean;
  /** The files to write. */
  json?: string;
  junit?: string;
  html?: string;
  /** Where the pictures and logs that a result names are looked for, in order. */
  folders?: string[];
}
