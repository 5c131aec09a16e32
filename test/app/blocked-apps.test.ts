import { expect, it } from 'vitest';
import { BlockedApps } from '../../src/app/blocked-apps.ts';
import { Progress } from '../../src/core/progress.ts';
import { stepNamed } from '../../src/steps/registry.ts';

const apps = new BlockedApps(['Réglages', 'bank.example', 'com.example.wallet']);
const SEES = { currentApp: async () => undefined };

it.each([
  ['launch', { app: ' reglages' }, SEES, true],
  ['launch', { app: 'https://www.bank.example./login' }, SEES, true],
  ['launch', { app: 'com.example.wallet.beta' }, SEES, false],
  ['open_url', { url: 'HTTPS://user@m.BANK.example:8443/' }, SEES, true],
  ['open_url', { url: 'https://notbank.example/?q=bank.example' }, SEES, false],
  ['open_url', { url: 'intent://pay#Intent;package=com.example.wallet;end' }, SEES, true],
  ['measure', { launch: 'Réglages', until: { text: 'Wi-Fi' } }, SEES, true],
  ['tap', { text: 'Réglages' }, SEES, false],
  ['tap', { text: 'Réglages' }, {}, true],
  ['type', { text: 'reglages' }, {}, true],
  ['wait_for', { text: 'Réglages' }, {}, false],
])('%s %j, on a driver with %j: refused is %s', async (type, args, driver, refused) => {
  const refusal = await apps
    .refuseNamed(new Progress(), { driver }, { definition: stepNamed(type), args })
    .catch(({ code }) => code);
  expect(refusal).toBe(refused ? 'forbidden' : undefined);
});
