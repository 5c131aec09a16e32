import { describe, expect, test } from 'vitest';
import { isVeiled } from '../../src/vision/veil.ts';
import { FakePhone, page, play } from '../rigs/fake-phone.ts';
import { paint, throughJpeg } from '../rigs/paint.ts';

const LIGHT = { background: '#fff', ink: '#111' };
const DARK = { background: '#121212', ink: '#eee' };
const SAVE = { left: 16, top: 147, right: 56, bottom: 161 };

const form = (ink, saveInk = ink) =>
  page('Profile', 'Save', 'First name', 'Last name', 'Address', 'Country').map((item) => ({
    ...item,
    colour: item.text === 'Save' ? saveInk : ink,
  }));
const scrim = (colour, opacity) => ({ box: [0, 0, 390, 844], colour, opacity });
const dialog = [
  { box: [45, 330, 345, 520], colour: '#fff' },
  { text: 'Stay', x: 170, y: 480 },
];

async function veiled({ background, ink }, items, scale) {
  const shot = async (shown) => throughJpeg(await paint(shown, { background, scale }), 80);
  const box = Object.fromEntries(Object.entries(SAVE).map(([side, at]) => [side, at * scale]));
  return isVeiled(await shot(form(ink)), await shot(items), box);
}

describe.each([1, 3])('at %ix', (scale) => {
  test.each([
    ['a white scrim', LIGHT, '#fff', 0.5],
    ['a heavy white scrim', LIGHT, '#fff', 0.8],
    ['a white scrim on a dark page', DARK, '#fff', 0.4],
    ['a light scrim on a dark page', DARK, '#000', 0.2],
    ['a tinted scrim', LIGHT, '#036', 0.4],
  ])('%s is a veil, with or without a dialog', async (_name, theme, colour, opacity) => {
    const behind = [...form(theme.ink), scrim(colour, opacity)];
    expect([await veiled(theme, behind, scale), await veiled(theme, [...behind, ...dialog], scale)]).toEqual([true, true]);
  });

  test.each([
    ['an unchanged page', form('#111')],
    ['a button that is disabled', form('#111', '#999')],
    ['a theme with softer ink', form('#444')],
    ['a change to a dark theme', [scrim('#121212', 1), ...form('#eee')]],
    ['another page with the label in grey', page('Orders', 'Save', 'Open').map((item) => ({ ...item, colour: '#999' }))],
  ])('%s is none', async (_name, items) => expect(await veiled(LIGHT, items, scale)).toBe(false));
});

test('a touch waits until a white loading overlay has lifted', async () => {
  const items = page('Profile', 'Save', 'Next', 'Address', 'Country');
  const phone = new FakePhone(items);
  let liftsAt;
  phone.on.Save = () => {
    liftsAt = performance.now() + 2500;
    phone.show([...items, scrim('#fff', 0.6)]);
    phone.show(items, 2500);
  };
  phone.on.Next = () => phone.log.push(performance.now() >= liftsAt ? 'clear' : 'veiled');
  await play(phone, ['tap: Save', 'tap: Next']);
  expect(phone.log).toEqual(['Save', 'Next', 'clear']);
});
