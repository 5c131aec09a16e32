import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import ort from 'onnxruntime-node';
import { expect, test } from 'vitest';
import { modelFile } from '../../../src/vision/ocr/alphabet.ts';
import { editModel } from '../../../src/vision/ocr/onnx/graph.ts';
import { streamline } from '../../../src/vision/ocr/onnx/streamline.ts';
import { decode, encode } from '../../../src/vision/ocr/onnx/wire.ts';

test.each([
  ['rec', 48],
  ['det', 64],
])('the streamlined %s model gives the same numbers in fewer steps', async (model, height) => {
  const file = readFileSync(modelFile(`ch_PP-OCRv4_${model}_infer.onnx`));
  const edited = editModel(file, (graph) => {
    const before = graph.nodes.length;
    streamline(graph);
    expect(graph.nodes.length).toBeLessThan(before - 100);
  });
  const x = new ort.Tensor(
    'float32',
    Float32Array.from({ length: 3 * height * 96 }, (_, i) => Math.sin(i / 1.5)),
    [1, 3, height, 96],
  );
  const run = async (bytes) =>
    Object.values(await (await ort.InferenceSession.create(bytes, { intraOpNumThreads: 1 })).run({ x }))[0].data;
  const [expected, actual] = [await run(file), await run(edited)];
  expect(expected.reduce((worst, value, i) => Math.max(worst, Math.abs(value - actual[i])), 0)).toBeLessThan(1e-3);
});

test('any bytes are refused or come back unchanged', () => {
  const isKept = (bytes) => {
    try {
      return Buffer.from(bytes).equals(encode(decode(bytes)));
    } catch (error) {
      return error.message.includes('cut short');
    }
  };
  fc.assert(fc.property(fc.uint8Array(), isKept), { seed: 1, numRuns: 1000 });
});
