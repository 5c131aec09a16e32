import { expect, test } from 'vitest';
import { endpointOf, placeOf } from '../../../src/drivers/appium/endpoint.ts';
import { driverContext } from '../../rigs/context.ts';

/** Nothing here opens a connection. */
function read(address, options = {}, env = {}) {
  const context = { ...driverContext(), env };
  const endpoint = endpointOf({ name: 'grid', driver: 'appium', address, options }, context);
  const login = endpoint.headers.Authorization && atob(endpoint.headers.Authorization.replace('Basic ', ''));
  return { ...endpoint, place: placeOf(endpoint), login, secrets: context.secrets };
}

test('credentials leave the URL and become secrets, in every spelling', () => {
  const { place, login, secrets } = read('https://ci:p%40ss%2fword@grid.test/wd/hub?token=t0k3n');
  expect([place, login]).toEqual(['https://grid.test/wd/hub', 'ci:p@ss/word']);
  expect(secrets).toEqual(expect.arrayContaining(['p%40ss%2fword', 'p@ss/word', btoa('ci:p@ss/word'), 't0k3n']));
});

test('variables may hold a whole URL, or a password with any characters', () => {
  expect(read('${GRID}', {}, { GRID: 'http://a:bcde@grid.test:4444' })).toMatchObject({
    place: 'http://grid.test:4444',
    login: 'a:bcde',
  });
  expect(read('https://ci:${WORD}@${HOST}', {}, { WORD: 'a/b#c@d', HOST: 'grid.test:8443' })).toMatchObject({
    place: 'https://grid.test:8443',
    login: 'ci:a/b#c@d',
  });
});

test("a cloud's variables go to that cloud alone, and only over TLS", () => {
  const env = { BROWSERSTACK_USERNAME: 'u', BROWSERSTACK_ACCESS_KEY: 'stack', SAUCE_USERNAME: 's', SAUCE_ACCESS_KEY: 'sauce' };
  const loginAt = (address) => read(address, {}, env).login;
  expect(loginAt('https://hub.browserstack.com/wd/hub')).toBe('u:stack');
  expect(loginAt('https://ondemand.eu-central-1.saucelabs.com/wd/hub')).toBe('s:sauce');
  expect(['http://hub.browserstack.com', 'https://browserstack.com.test'].map(loginAt)).toEqual([undefined, undefined]);
});

test('capabilities are filled in, and their secrets noted', () => {
  const capabilities = { 'appium:app': '${APP:-demo.apk}', 'farm:options': { accessKey: '${FARM}', tags: ['${TAG}'] } };
  expect(read('http://grid.test', { capabilities }, { FARM: 'k3y', TAG: 'nightly' })).toMatchObject({
    capabilities: { 'appium:app': 'demo.apk', 'farm:options': { accessKey: 'k3y', tags: ['nightly'] } },
    secrets: ['k3y'],
  });
  expect(read('http://grid.test', {}, { MIRROIR_APPIUM_CAPABILITIES: '{"platformName":"iOS"}' }).capabilities).toEqual({
    platformName: 'iOS',
  });
});

test.each([
  [undefined, {}, 'no http or https URL'],
  ['ci:hunter2@grid.test', {}, 'no http or https URL'],
  ['https://hub.browserstack.com', {}, 'needs the variable BROWSERSTACK_USERNAME'],
  ['http://grid.test', { MIRROIR_APPIUM_CAPABILITIES: '{"key": hunter2' }, 'not a JSON object'],
])('%s with %o is bad input that quotes nothing', (address, env, message) => {
  const matching = expect.stringMatching(new RegExp(`^(?!.*hunter2).*${message}`));
  expect(() => read(address, {}, env)).toThrow(expect.objectContaining({ code: 'bad_input', message: matching }));
});
