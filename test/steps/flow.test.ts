import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { MirroirError } from '../../src/core/errors.ts';
import { Progress } from '../../src/core/progress.ts';
import { scratch } from '../rigs/context.ts';
import { FakePhone, flow, page, play } from '../rigs/fake-phone.ts';

function inbox(count) {
  const rows = (n) => page('Inbox', ...['Apples', 'Bread', 'Cheese'].slice(3 - n).map((name) => [name, 'Remove']));
  const phone = new FakePhone(rows(count));
  for (const [i, name] of ['Apples', 'Bread', 'Cheese'].entries()) phone.on[`Remove ${name}`] = () => phone.show(rows(2 - i));
  return phone;
}

describe.concurrent('flow steps', () => {
  test('inside a loop, its label means the first', async () => {
    const phone = inbox(3);
    const { status, steps } = await play(phone, ['repeat: { while_visible: Remove, steps: [{ tap: Remove }] }']);
    expect([status, steps[0].steps.length, phone.log]).toEqual(['passed', 3, ['Remove Apples', 'Remove Bread', 'Remove Cheese']]);
  });

  test('a loop that reaches max with its condition unmet fails', async () => {
    const phone = inbox(3);
    const { failure } = await play(phone, ['repeat: { while_visible: Remove, max: 2, steps: [{ tap: Remove }] }']);
    expect([failure.message, phone.log.length]).toEqual(['"Remove" is still on the screen after 2 rounds', 2]);
  });

  test('remember reads beside a label, on its line or under it', async () => {
    const phone = new FakePhone(page('Receipt', 'Code: 4821', ['Amount', '12.50'], 'Courier', 'Express Post'));
    const reads = ['a, right_of: Code', 'b, right_of: Amount', 'c, below: Courier'].map((rest) => `remember: { as: ${rest} }`);
    await play(phone, [...reads, 'type: "{a}|{b}|{c}"']);
    expect(phone.log).toEqual(['type 4821|12.50|Express Post']);
  });

  test('remember refuses to choose between two values', async () => {
    const { failure } = await play(
      new FakePhone(page('Orders', 'Order 1001', 'Order 2002')),
      ["remember: { as: n, pattern: '\\d+' }"],
      { timeoutMs: 1 },
    );
    expect(failure).toMatchObject({ code: 'ambiguous', message: expect.stringContaining('"1001", "2002"') });
  });

  test('a {name} whose remember did not run is never typed', async () => {
    const phone = new FakePhone(page('Empty'));
    const { failure } = await play(phone, [
      'condition: { if_visible: Code, then: [{ remember: { as: n, pattern: x } }] }',
      'type: "{n}"',
    ]);
    expect([failure.message, phone.log]).toEqual(['{n} has no value', []]);
  });

  test('measure goes by the frames, and fails over its max', async () => {
    const phone = new FakePhone(page('Reports', 'Fetch'));
    phone.on.Fetch = () => phone.show(page('Ready'), 700);
    const { failure } = await play(phone, ['measure: { tap: Fetch, until: Ready, max: 0.6 }']);
    expect(failure.message).toMatch(/"Ready" took .* over the limit of 600 ms/);
  });

  test('after runs after a failure, in a file that is run too, and the first failure is the one reported', async () => {
    const cwd = scratch();
    writeFileSync(join(cwd, 'part.yaml'), `${flow(['assert_not_visible: Inbox', 'shake'])}after: [back]`);
    const phone = inbox(0);
    const result = await play(
      phone,
      `before: [spotlight]\n${flow(['run: part.yaml', 'shake'])}after: [home, { assert_app: Other }]`,
      { cwd, timeoutMs: 1 },
    );
    expect(phone.log).toEqual(['spotlight', 'back', 'home']);
    expect(result.failure).toMatchObject({ code: 'still_visible', step: { file: 'part.yaml', line: 2 } });
    expect([result.steps, result.after].map((steps) => steps.map(({ status }) => status))).toEqual([
      ['failed', 'skipped'],
      ['passed', 'failed'],
    ]);
  });

  test('after runs after an interrupt', async () => {
    const controller = new AbortController();
    const phone = inbox(0);
    const emit = (event) => event.heading?.type === 'sleep' && controller.abort(new MirroirError('interrupted', 'Interrupted'));
    const result = await play(phone, `${flow(['sleep: 60'])}after: [home]`, {
      emit,
      progress: new Progress({ signal: controller.signal }),
    });
    expect([result.failure.code, phone.log]).toEqual(['interrupted', ['home']]);
  });

  test('a crash fails a scenario whose steps all pass', async () => {
    const phone = inbox(0);
    phone.driver.deviceLog = async () => ({ text: 'FATAL EXCEPTION', crash: 'com.example crashed' });
    const result = await play(phone, ['assert_not_visible: Error']);
    expect(result).toMatchObject({ status: 'failed', failure: { code: 'app_crashed' }, artifacts: [{ kind: 'log' }] });
  });

  test('target sends later steps to the other device', async () => {
    const [first, second] = [inbox(0), inbox(0)];
    await play(first, ['home', 'target: other', 'back'], { sessionOf: async () => second.session() });
    expect([first.log, second.log]).toEqual([['home'], ['back']]);
  });
});
