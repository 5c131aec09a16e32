import { readFileSync } from 'node:fs';
import type { InferenceSession } from 'onnxruntime-node';
import type { Box } from '../../core/geometry.ts';
import { modelFile, readClasses } from './alphabet.ts';
import { findBlobs } from './blobs.ts';
import { decodeSteps } from './ctc.ts';
import type { Sighting } from './glyph.ts';
import { editModel } from './onnx/graph.ts';
import { allowLowStrips, streamline } from './onnx/streamline.ts';
import { blankPixels, type Pixels } from './plane.ts';

export interface Jobs {
  load(): Promise<void>;
  /** The cores of the text lines in an RGB picture whose sides are multiples of 32. */
  detect(pixels: Pixels): Promise<Box[]>;
  /** Reads a grey strip 32 to 48 pixels high. */
  recognise(pixels: Pixels): Promise<Sighting[]>;
}

type Model = 'det' | 'rec';

const MOST_BAND_PIXELS = 140_000;
const OVERLAP = 32;
const TEXT_CHANCE = 0.25;
const LEAST_MEAN_CHANCE = 0.45;

let classes: string[] | undefined;
const sessions = new Map<Model, InferenceSession>();

const runtime = async () => (await import('onnxruntime-node')).default;

async function session(model: Model): Promise<InferenceSession> {
  if (!sessions.has(model)) {
    const bytes = editModel(readFileSync(modelFile(`ch_PP-OCRv4_${model}_infer.onnx`)), (graph) => {
      streamline(graph);
      allowLowStrips(graph);
    });
    // One thread: a pool would spin between runs. No memory patterns: each input size would keep its own.
    const options = { intraOpNumThreads: 1, interOpNumThreads: 1, enableMemPattern: false, logSeverityLevel: 4 } as const;
    sessions.set(model, await (await runtime()).InferenceSession.create(bytes, options));
  }
  return sessions.get(model)!;
}

async function run(model: Model, { data, width, height, channels }: Pixels) {
  const area = width * height;
  const input = new Float32Array(3 * area);
  for (let plane = 0; plane < 3; plane++) {
    // The models take blue, green, red.
    const channel = channels === 1 ? 0 : 2 - plane;
    for (let i = 0; i < area; i++) input[plane * area + i] = data[i * channels + channel]! / 127.5 - 1;
  }
  const { Tensor } = await runtime();
  const outputs = await (await session(model)).run({ x: new Tensor('float32', input, [1, 3, height, width]) });
  return Object.values(outputs)[0]!.data as Float32Array;
}

/** The detector's memory grows with its input and is not given back, so a large picture goes in bands that overlap. */
async function textChances(pixels: Pixels): Promise<Float32Array> {
  const { data, width, height } = pixels;
  const rows = Math.min(height, Math.max(4 * OVERLAP, Math.floor(MOST_BAND_PIXELS / width / 32) * 32));
  const chances = new Float32Array(width * height);
  for (let done = 0; done < height; ) {
    const top = Math.max(0, done - OVERLAP);
    const bottom = Math.min(height, top + rows);
    const band = await run('det', { ...pixels, height: bottom - top, data: data.subarray(top * width * 3, bottom * width * 3) });
    chances.set(band.subarray((done - top) * width), done * width);
    done = bottom === height ? height : bottom - OVERLAP;
  }
  return chances;
}

export const jobs: Jobs = {
  async load() {
    await jobs.recognise(blankPixels(32, 48));
    await jobs.detect(blankPixels(32, 32, 3));
  },
  async detect(pixels) {
    const chances = await textChances(pixels);
    const data = new Uint8Array(chances.length);
    for (let i = 0; i < data.length; i++) data[i] = chances[i]! > TEXT_CHANCE ? 1 : 0;
    return findBlobs({ ...pixels, channels: 1, data }).flatMap(({ runs, pixels: count, ...box }) => {
      let sum = 0;
      for (let i = 0; i < runs.length; i += 3)
        for (let x = runs[i + 1]!; x < runs[i + 2]!; x++) sum += chances[runs[i]! * pixels.width + x]!;
      return count >= 6 && sum / count >= LEAST_MEAN_CHANCE ? [box] : [];
    });
  },
  async recognise(pixels) {
    classes ??= readClasses();
    return decodeSteps(await run('rec', pixels), classes);
  },
};
