import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { calibrationFile, loadCalibration, saveCalibration } from '../../../src/drivers/hid/calibration.ts';
import { scratch } from '../../rigs/context.ts';

const calibration = { pointer: 'relative', diameter: 25, gain: 1.6, slowGain: 1 };

function fileWith(text) {
  const file = join(scratch(), 'calibration.json');
  writeFileSync(file, text);
  return file;
}

test('is saved for each board and screen', async () => {
  const home = scratch();
  const [upright, turned] = [
    { width: 500, height: 1080 },
    { width: 1080, height: 500 },
  ];
  await saveCalibration(calibrationFile(home, 'a', upright), calibration);
  const files = [calibrationFile(home, 'a', upright), calibrationFile(home, 'b', upright), calibrationFile(home, 'a', turned)];
  expect(await Promise.all(files.map(loadCalibration))).toEqual([calibration, undefined, undefined]);
});

test('version 1 stays readable', async () => {
  const file = fileWith('{"version":1,"pointer":"relative","diameter":25,"gain":1.6,"slowGain":1}');
  expect(await loadCalibration(file)).toEqual(calibration);
});

test.each(['', 'null', '{"version":1,"poi', JSON.stringify({ version: 1, ...calibration, gain: 0 })])(
  'the damaged file %j is ignored, then replaced',
  async (text) => {
    const file = fileWith(text);
    expect(await loadCalibration(file)).toBeUndefined();
    await saveCalibration(file, calibration);
    expect(await loadCalibration(file)).toEqual(calibration);
  },
);

test("a newer version's file is neither used nor overwritten", async () => {
  const text = JSON.stringify({ version: 2, ...calibration });
  const file = fileWith(text);
  expect(await loadCalibration(file)).toBeUndefined();
  await expect(saveCalibration(file, calibration)).rejects.toThrow('newer mirroir');
  expect(readFileSync(file, 'utf8')).toBe(text);
});
