import { describe, expect, test } from 'vitest';
import { scratch } from '../rigs/context.ts';
import { FakePhone, page, play } from '../rigs/fake-phone.ts';

/** Unlock opens a prompt whose field takes the focus, and shows `echo` of what is typed. */
function vault(echo) {
  const phone = new FakePhone(page('Vault', 'Unlock'));
  phone.on.Unlock = () => phone.show(page('Who is there?'));
  phone.on.type = (text) => phone.show(page('Who is there?', echo(text)));
  return phone;
}
const dots = (text) => '•'.repeat(text.length);

async function run(phone, steps, options) {
  const session = phone.session.bind(phone);
  let secrets;
  phone.session = (given) => {
    secrets = given;
    return session(given);
  };
  const events = [];
  const result = await play(phone, steps, { emit: (event) => events.push(secrets.maskAll(event)), ...options });
  return { ...result, told: JSON.stringify([events, secrets.maskAll(result)]) };
}

describe.concurrent('a field that took the focus by itself', () => {
  const steps = ['tap: Unlock', 'type: hunter2'];

  test('makes a secret of what it shows as dots, live and compiled', async () => {
    const cwd = scratch();
    expect((await run(vault(dots), steps, { cwd, compile: true })).told).not.toContain('hunter2');
    const replayed = await run(vault(dots), steps, { cwd });
    expect(replayed).toMatchObject({ status: 'passed', mode: 'compiled', ocrCalls: 0 });
    expect(replayed.told).not.toContain('hunter2');
  });

  test.for([
    ['shows plainly', String],
    ['answers with three dots of waiting', () => dots('...')],
  ])('leaves text that it %s in the report', async ([, echo]) => {
    expect((await run(vault(echo), steps)).told).toContain('type \\"hunter2\\"');
  });

  test('gives nothing away when the run fails before it', async () => {
    const { status, told } = await run(vault(dots), ['tap: Missing', ...steps], { timeoutMs: 1 });
    expect(status).toBe('failed');
    expect(told).not.toContain('hunter2');
  });
});
