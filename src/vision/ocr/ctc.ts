import type { Guess, Sighting } from './glyph.ts';

/** The recogniser gives its chances once in this many pixels. */
const STEP = 8;
const LEAST_CHANCE = 0.01;
/** A character that lost to "nothing" is kept, as a second guess, from this chance. */
const LEAST_FAINT_CHANCE = 0.08;
const MOST_GUESSES = 6;

function guessesAt(chances: Float32Array, offset: number, classes: string[]): Guess[] {
  const guesses: Guess[] = [];
  for (let index = 0; index < classes.length; index++) {
    const chance = chances[offset + index]!;
    if (chance >= LEAST_CHANCE) guesses.push({ char: classes[index]!, chance });
  }
  guesses.sort((a, b) => b.chance - a.chance);
  return guesses.length ? guesses.slice(0, MOST_GUESSES) : [{ char: '', chance: 1 }];
}

const isInk = (guess: Guess) => guess.char.trim() !== '';

/** Folds the recogniser's per-step chances into one sighting a character, keeping its other guesses. */
export function decodeSteps(chances: Float32Array, classes: string[]): Sighting[] {
  const count = chances.length / classes.length;
  const steps = Array.from({ length: count }, (_, step) => guessesAt(chances, step * classes.length, classes));
  const bestAt = (step: number) => steps[step]?.[0]?.char;
  const sightings: Sighting[] = [];
  let space = 0;
  for (let step = 0; step < count; step++) {
    let guesses = steps[step]!;
    const first = step;
    if (isInk(guesses[0]!)) {
      while (bestAt(step + 1) === bestAt(first)) if (steps[++step]![0]!.chance > guesses[0]!.chance) guesses = steps[step]!;
      sightings.push({ guesses: guesses.filter(({ char }) => char !== ' '), x: ((first + step + 1) / 2) * STEP, space });
      space = 0;
      continue;
    }
    space = Math.max(space, guesses.find(({ char }) => char === ' ')?.chance ?? 0);
    const faint = guesses.filter(
      (guess) =>
        isInk(guess) && guess.chance >= LEAST_FAINT_CHANCE && guess.char !== bestAt(step - 1) && guess.char !== bestAt(step + 1),
    );
    if (faint.length)
      sightings.push({ guesses: [{ char: '', chance: guesses[0]!.chance }, ...faint], x: (step + 0.5) * STEP, space: 0 });
  }
  return sightings;
}
