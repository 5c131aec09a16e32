import { describe, expect, test } from 'vitest';
import { MirroirError } from '../../src/core/errors.ts';
import { FakePhone, page, play } from '../rigs/fake-phone.ts';

describe.concurrent('waiting', () => {
  test('a label on the screen that is leaving is not tapped, though the frames lag', async () => {
    const step = (title, id) => [...page(title), { text: 'Next', y: 400, id }];
    const phone = new FakePhone(step('Profile', 'one'), { lagMs: 700 });
    phone.on.one = () => phone.show(step('Address', 'two'), 300);
    await play(phone, ['tap: Next', 'tap: Next']);
    expect(phone.log).toEqual(['one', 'two']);
  });

  test("a pressed control's highlight and a ticking clock are not taken for its effect", async () => {
    const screen = (seconds, pressed) => [
      ...(pressed ? [{ box: [0, 370, 390, 420], colour: '#ccc' }] : []),
      ...page('Checkout', `00:0${seconds}`),
      { text: 'Pay', y: 400 },
    ];
    const phone = new FakePhone(screen(1, false));
    phone.on.Pay = () => {
      phone.show(screen(2, true));
      phone.show(page('Declined'), 400);
    };
    expect((await play(phone, ['tap: Pay', 'assert_visible: Checkout'], { timeoutMs: 1000 })).failure.code).toBe('not_found');
  });

  test('a large clock does not cause a second tap on the same control', async () => {
    const step = (title, id, time) => [...page(title), { text: 'Next', y: 300, id }, { text: time, y: 500, size: 64 }];
    const phone = new FakePhone(step('Profile', 'one', '9:00'));
    phone.on.one = () => {
      phone.show(step('Profile', 'one', '8:59'));
      phone.show(step('Address', 'two', '8:59'), 400);
    };
    await play(phone, ['tap: Next', 'tap: Next']);
    expect(phone.log).toEqual(['one', 'two']);
  });

  /** Remove takes 400 ms, and Checkout is another button afterwards. */
  const cart = (id, ...rows) => [...page('Cart', ...rows), { text: 'Checkout', y: 500, id }];
  function slowCart(first, options) {
    const phone = new FakePhone([...cart('stale', 'Lamp', 'Remove'), ...first], options);
    phone.on.Remove = () => {
      phone.show(cart('stale', 'Lamp', 'Remove'));
      phone.show(cart('fresh', 'Your cart is empty'), 400);
    };
    return phone;
  }

  test("a toast that leaves by itself is not taken for a touch's effect", async () => {
    const phone = slowCart([
      { box: [110, 690, 280, 734], colour: '#222' },
      { text: 'Added to cart', x: 140, y: 718, colour: '#fff' },
    ]);
    await play(phone, ['tap: Remove', 'tap: Checkout']);
    expect(phone.log).toEqual(['Remove', 'fresh']);
  });

  test('a stream that has stalled does not prove that a touch had no effect', async () => {
    const phone = slowCart([]);
    const { capture } = phone.driver;
    let stalled;
    phone.driver.nextFrame = () => new Promise(() => {});
    phone.driver.capture = async (progress, { fresh } = {}) => {
      if (fresh || !stalled) stalled = await capture(progress);
      return fresh ? stalled : { ...stalled, at: progress.now() };
    };
    const { failure } = await play(phone, ['tap: Remove', 'assert_visible: Lamp'], { timeoutMs: 1000 });
    expect(failure?.code).toBe('not_found');
  });

  test('a label over a moving background is tapped', async () => {
    const scene = (i) => [
      { box: [0, 300, 390, 500], colour: i % 2 ? '#fff' : '#bdf' },
      { text: 'Skip', y: 400 },
    ];
    const phone = new FakePhone(scene(0));
    const { capture } = phone.driver;
    phone.driver.capture = (progress) => {
      phone.show(scene(phone.captures.length));
      return capture(progress);
    };
    expect([(await play(phone, ['tap: Skip'])).status, phone.log]).toEqual(['passed', ['Skip']]);
  });

  test('a failed capture or a blank screen never proves absence', async () => {
    const broken = new FakePhone(page('Home'));
    broken.driver.capture = () => Promise.reject(new MirroirError('device_error', 'No picture'));
    const steps = ['condition: { if_not_visible: Error, then: [home] }'];
    expect((await play(broken, steps)).status).toBe('error');
    expect((await play(new FakePhone([{ text: '9:41', y: 30 }]), steps, { timeoutMs: 1 })).failure.code).toBe('blank_screen');
  });

  test('wait_for_gone waits, and fails on what stays', async () => {
    const phone = new FakePhone(page('Sync', 'Loading'));
    phone.on.Sync = () => phone.show(page('Sync', 'Done'), 1200);
    const { steps } = await play(phone, ['tap: Sync', 'wait_for_gone: Loading', 'wait_for_gone: { text: Done, timeout: 0.2 }']);
    expect(steps.map(({ status }) => status)).toEqual(['passed', 'passed', 'failed']);
  });

  test('a miss names the nearest texts, and never a secret', async () => {
    const phone = new FakePhone(page('Settings', 'Generic', 'hunter2-9f3k'));
    const { failure } = await play(phone, ['type: ${TOKEN}', 'tap: General'], { timeoutMs: 1, env: { TOKEN: 'Hunter2-9f3k' } });
    expect(failure.hint).toMatch(/^Nearest on the screen: "Generic"(?!.*hunter)/i);
  });

  test('scroll_to stops at the end of the list, and at max_scrolls', async () => {
    const list = (from) => page('Cities', ...Array.from({ length: 8 }, (_, i) => `Station ${from + i}`));
    const scrolled = async (step) => {
      const phone = new FakePhone(list(10));
      phone.on.scroll = () => phone.show(list(10 + 10 * Math.min(2, phone.log.length)));
      return [(await play(phone, [step])).failure?.message, phone.log.length];
    };
    expect(await scrolled('scroll_to: Station 35')).toEqual([undefined, 2]);
    expect(await scrolled('scroll_to: Station 99')).toEqual([expect.stringContaining('the list ended after 2 scrolls'), 3]);
    expect(await scrolled('scroll_to: { text: Station 35, max_scrolls: 1 }')).toEqual([
      expect.stringContaining('max_scrolls'),
      1,
    ]);
  });
});
