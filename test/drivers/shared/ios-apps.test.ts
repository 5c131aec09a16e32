import { expect, test } from 'vitest';
import { Progress } from '../../../src/core/progress.ts';
import { appsFromPlists, IosApps } from '../../../src/drivers/shared/ios-apps.ts';

const progress = new Progress();
const INSTALLED = [
  { id: 'net.whatsapp.WhatsApp', name: '\u200EWhatsApp' },
  { id: 'com.acme.shop', name: 'Shop' },
  { id: 'com.acme.shop.beta', name: 'Shop' },
];
const apps = new IosApps({ Mail: 'com.acme.mail' }, async () => INSTALLED);

test.each([
  ['settings', 'com.apple.Preferences'],
  ['Mail', 'com.acme.mail'],
  ['WhatsApp', 'net.whatsapp.WhatsApp'],
  ['com.acme.shop', 'com.acme.shop'],
  ['com.apple.Magnifier', 'com.apple.Magnifier'],
  ['Booking.com', undefined],
  ['Réglages', undefined],
])('%s means %s', async (name, id) => {
  expect((await apps.resolveInstalled(progress, name))?.id).toBe(id);
});

test('two apps of one name are an error that lists them', async () => {
  await expect(apps.resolve(progress, 'Shop')).rejects.toMatchObject({
    code: 'ambiguous',
    hint: expect.stringContaining('shop.beta'),
  });
});

test('a misspelt id or name gets a suggestion', async () => {
  await expect(apps.idOf(progress, 'com.acme.shpo')).rejects.toMatchObject({ hint: 'Did you mean "com.acme.shop"?' });
  await expect(apps.idOf(progress, 'Setings')).rejects.toMatchObject({ hint: 'Did you mean "Settings"?' });
});

test('an id is believed when the apps cannot be listed', async () => {
  const blind = new IosApps({}, () => Promise.reject(new Error('no tunnel')));
  expect(await blind.idOf(progress, 'com.acme.new')).toBe('com.acme.new');
});

test('reads lists by id and in an array, skipping what is no app', () => {
  expect(appsFromPlists({ 'a.b.c': { CFBundleName: 'C' } })).toEqual([{ id: 'a.b.c', name: 'C' }]);
  expect(appsFromPlists([null, 7, { CFBundleIdentifier: 'a.b.c', CFBundleDisplayName: 'D', CFBundleName: 'C' }])).toEqual([
    { id: 'a.b.c', name: 'D' },
  ]);
});
