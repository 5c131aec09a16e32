import type { Glyph } from './glyph.ts';
import type { Ink } from './ink.ts';
export const nameSigns = (glyphs: Glyph[], _ink: Ink): Glyph[] => glyphs;
