import type { Box } from '../../core/geometry.ts';
import type { Pixels } from './plane.ts';

/** Marked pixels that touch, corners included. */
export interface Blob extends Box {
  pixels: number;
  /** Each row's stretches of marked pixels, as `y, left, right` in turn. */
  runs: number[];
}

/** The blobs of a one-channel mask, in which any value but 0 is marked. */
export function findBlobs({ data, width, height }: Pixels): Blob[] {
  const runs: number[] = [];
  const parents: number[] = [];
  const rootOf = (run: number) => {
    let root = run;
    while (parents[root] !== root) root = parents[root] = parents[parents[root]!]!;
    return root;
  };
  let above = 0;
  for (let y = 0; y < height; y++) {
    const rowStart = parents.length;
    const offset = y * width;
    for (let x = 0; x < width; x++) {
      if (!data[offset + x]) continue;
      const left = x;
      while (x < width && data[offset + x]) x++;
      const run = parents.length;
      parents.push(run);
      runs.push(y, left, x);
      while (above < rowStart && runs[above * 3 + 2]! < left) above++;
      for (let other = above; other < rowStart && runs[other * 3 + 1]! <= x; other++) parents[rootOf(run)] = rootOf(other);
    }
    above = rowStart;
  }
  const blobs = new Map<number, Blob>();
  for (let run = 0; run < parents.length; run++) {
    const y = runs[run * 3]!;
    const left = runs[run * 3 + 1]!;
    const right = runs[run * 3 + 2]!;
    const root = rootOf(run);
    let blob = blobs.get(root);
    if (!blob) {
      blob = { left, top: y, right, bottom: y, pixels: 0, runs: [] };
      blobs.set(root, blob);
    }
    blob.left = Math.min(blob.left, left);
    blob.right = Math.max(blob.right, right);
    blob.bottom = y + 1;
    blob.pixels += right - left;
    blob.runs.push(y, left, right);
  }
  return [...blobs.values()];
}
