import type { Progress } from '../core/progress.ts';
import { type Input, Reaction } from './reaction.ts';
import type { Scope } from './session.ts';

/** A backstop: each driver has shorter deadlines of its own, and installing an app can take minutes. */
const INPUT_TIMEOUT_MS = 600_000;

/** Sends one input, once, and notes it so that the next step can wait for its effect. */
export async function sendInput(
  { session, progress }: Scope,
  input: Input,
  send: (progress: Progress) => Promise<void>,
): Promise<void> {
  const { screen } = session;
  await session.beforeInput?.(progress);
  const reaction = new Reaction(input, screen, progress.now());
  const earlier = session.reaction;
  const begin = () => {
    session.reaction = reaction;
    screen.forget();
  };
  if (input.kind !== 'text') session.drift = undefined;
  for (const listener of session.onInput) listener(reaction);
  // A capability may look at the screen and send inputs of its own; the last of those is then the one to wait for.
  if (input.kind !== 'other') begin();
  await progress.within(INPUT_TIMEOUT_MS, 'Sending input', send);
  if (session.reaction === earlier) begin();
  reaction.endedAt = progress.now();
}
