import { expect, test } from 'vitest';
import { STRUCTURAL_KEYS } from '../../src/core/events.ts';
import { Secrets, soundsSecret } from '../../src/core/secrets.ts';

function holding(...values) {
  const secrets = new Secrets();
  for (const value of values) secrets.add(value);
  return secrets;
}

test.each([
  'TEST_PASSWORD',
  'apiKey',
  'GITHUB_TOKEN',
  'PIN',
  'card_pin',
  'DB_PASS',
  'USERPIN',
  'Enter your passcode',
  'Mot de passe',
])('%s sounds secret', (name) => expect(soundsSecret(name)).toBe(true));

test.each(['SHIPPING', 'KEYBOARD', 'Passenger', 'EMAIL', 'monkey'])('%s does not', (name) =>
  expect(soundsSecret(name)).toBe(false),
);

test('masks a secret as typed, quoted and in a URL', () => {
  const secret = 'p"a$s w/rd';
  expect(holding(secret).mask(`${secret} ${JSON.stringify(secret)} ?q=${encodeURIComponent(secret)}`)).toBe('••• "•••" ?q=•••');
});

test('a short secret leaves the structure of a report alone', () => {
  expect(holding('pass').maskAll({ status: 'passed', title: 'type "pass"' }, STRUCTURAL_KEYS)).toEqual({
    status: 'passed',
    title: 'type "•••"',
  });
});

test('knows a secret that OCR misread or a field cut short', () => {
  const secrets = holding('hunter2-9f3k', 'password123');
  expect(['Code: Hunter2-9f3K', 'hunter2-gf3k', 'nter2-9f3k'].map((text) => secrets.showsIn(text))).toEqual([true, true, true]);
  expect(holding('correcthorsebattery').showsIn('horsebattery')).toBe(true);
  expect(['Hunter', 'Password', 'Welcome'].map((text) => secrets.showsIn(text))).toEqual([false, false, false]);
});

test('a credential is masked, but makes no picture need reading', () => {
  const secrets = new Secrets();
  secrets.addCredential('grid-key');
  expect([secrets.mask('grid-key'), secrets.size]).toEqual(['•••', 0]);
});
