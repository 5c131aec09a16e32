import { once } from 'node:events';
import { describe, expect, test, vi } from 'vitest';
import { Progress } from '../../../src/core/progress.ts';
import { iphoneFor, lacksRig, missOf, plainScreen } from '../../rigs/hid/iphone.ts';

const progress = new Progress();
const eventually = (check) => vi.waitFor(check, { timeout: 30_000 });
const TAP = { kind: 'tap', at: { x: 0.3, y: 0.2 } };
const DRAG = { kind: 'drag', from: { x: 0.2, y: 0.2 }, to: { x: 0.8, y: 0.9 }, ms: 3000 };
const lost = (message) => ({ code: 'device_lost', message: expect.stringMatching(message) });
/** Away from the pointer's path, and from the right edge, where the JPEG encoder pads with noise. */
const greyOf = ({ data, width, height, channels }) =>
  Math.round(data[(Math.floor(height * 0.6) * width + 40) * channels] / 10) * 10;

async function dragUntil(phone, driver, fault) {
  const outcome = driver.touch(progress, DRAG).catch((error) => error);
  await once(phone.input, 'down');
  await once(phone.input, 'move');
  fault();
  return outcome;
}

async function expectRecovery(phone, driver) {
  await eventually(() => expect(phone.input.down).toBe(false));
  await driver.touch(progress, TAP);
  expect(phone.strokes).toHaveLength(2);
  expect(missOf(phone.strokes[1][0], TAP.at)).toBeLessThan(0.01);
}

describe.skipIf(lacksRig()).concurrent('faults', () => {
  test.for(['absolute', 'relative'])('%s: a reboot in mid-drag fails the drag, and the next tap works', async (pointer, t) => {
    const phone = await iphoneFor(t);
    const driver = await phone.connect({ pointer });
    const error = await dragUntil(phone, driver, phone.board.reboot);
    expect(error).toMatchObject({ code: 'device_error', message: 'The board dropped the link' });
    await expectRecovery(phone, driver);
  });

  test('a phone that locks in mid-drag is named, and has its button released on waking', async (t) => {
    const phone = await iphoneFor(t);
    const driver = await phone.connect();
    expect((await dragUntil(phone, driver, phone.board.sleepPhone)).message).toMatch(/phone is locked/);
    await expect(driver.capture(progress)).rejects.toThrow(/phone is locked/);
    await expect(driver.type(progress, 'abc')).rejects.toThrow(/phone is locked/);
    phone.board.wakePhone();
    await expectRecovery(phone, driver);
    expect(phone.keys).toEqual([]);
  });

  test('a dead UxPlay is started again, and works if the phone mirrors to it', async (t) => {
    const phone = await iphoneFor(t);
    const driver = await phone.connect();
    const pid = phone.airplay.pid();
    await dragUntil(phone, driver, () => process.kill(pid, 'SIGKILL'));
    phone.display(plainScreen(100));
    await eventually(async () => expect(greyOf(await driver.capture(progress))).toBe(100));
    await expectRecovery(phone, driver);
    await driver.close(progress);
    expect(phone.airplay.pid()).not.toBe(pid);
    await eventually(() => expect(() => process.kill(phone.airplay.pid(), 0)).toThrow('ESRCH'));
  });

  test.for([
    ['UxPlay dies', (airplay) => process.kill(airplay.pid(), 'SIGKILL'), /^UxPlay ended \(SIGKILL\)/],
    ['UxPlay logs the end', (airplay) => airplay.log('*** ERROR: raop_rtp_mirror tcp socket is closed'), /stopped mirroring/],
    ['a newer UxPlay does', (airplay) => airplay.log('raop_rtp_mirror->running is no longer true'), /stopped mirroring/],
    ['the frames just stop', () => {}, /brings no new picture/],
  ])('the last picture stops standing for the screen when %s', async ([, end, message], t) => {
    const phone = await iphoneFor(t);
    const driver = await phone.connect();
    phone.airplay.mirroring = false;
    await progress.sleep(300);
    end(phone.airplay);
    const error = await vi.waitUntil(
      () =>
        driver.capture(progress).then(
          () => false,
          (thrown) => thrown,
        ),
      { timeout: 30_000 },
    );
    expect(error).toMatchObject(lost(message));
  });

  test('nothing is tapped through a frozen mirror', async (t) => {
    const phone = await iphoneFor(t);
    const driver = await phone.connect();
    await driver.calibrate(progress);
    phone.airplay.mirroring = false;
    await expect(driver.touch(progress, TAP)).rejects.toMatchObject(lost(/mirror has stopped/));
    expect(phone.strokes).toEqual([]);
  });

  test('a still screen is no fault', async (t) => {
    const phone = await iphoneFor(t);
    const driver = await phone.connect();
    await progress.sleep(600);
    const asked = progress.now();
    const nudged = once(phone.input, 'move');
    const frame = await driver.capture(progress, { fresh: true });
    await nudged;
    expect([greyOf(frame), frame.at > asked, phone.strokes, phone.input.at]).toEqual([240, true, [], { x: 0, y: 0 }]);
  });

  test('text that is not ASCII fails before the first key', async (t) => {
    const phone = await iphoneFor(t);
    const driver = await phone.connect();
    await expect(driver.type(progress, 'a long and plain start, then é')).rejects.toMatchObject({ code: 'unsupported' });
    await driver.type(progress, ' a \n');
    await eventually(() => expect(phone.keys).toEqual([' ', 'a', ' ', 'Enter']));
  });
});
