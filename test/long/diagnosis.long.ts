import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { BREAKAGES } from '../diagnosis/breakages.ts';
import { loseBrowser } from '../diagnosis/lose-browser.ts';
import { brokenPhone } from '../rigs/broken-phone.ts';

test('90% of seeded breakages get the right cause, and every suggested edit makes its scenario pass', async () => {
  // BREAKAGES=<regex> runs some of them.
  const breakages = BREAKAGES.filter(({ name }) => new RegExp(process.env.BREAKAGES ?? '').test(name));
  const phone = brokenPhone(breakages, { timeoutMs: 1_800_000 });
  const run = async (chosen) => (await phone.test(chosen, ['--timeout', '4'])).scenarios;
  const { exit, stdout } = await phone.start(
    'compile',
    breakages.filter(({ compiled }) => compiled),
  );
  expect(exit, stdout).toBe(0);
  phone.breakAll();

  const results = await run(breakages);
  const verdicts = [
    ...breakages.map((breakage, i) => ({ ...breakage, ...results[i].diagnosis, wanted: breakage.cause, result: results[i] })),
  ];
  const lost = (await loseBrowser()).scenario;
  verdicts.push({ name: 'browser-killed', wanted: 'device_lost', ...lost.diagnosis, result: lost });
  const isRight = ({ wanted, result: { diagnosis }, says = '' }) =>
    diagnosis?.cause === wanted && diagnosis.explanation.includes(says);
  for (const each of verdicts)
    console.log(`${isRight(each) ? 'right' : 'WRONG'} ${each.name}: ${each.cause}. ${each.explanation}`);

  // A browser has no keyboard of its own to hide, and the demo phone's is only part of the page.
  const edited = verdicts.filter(({ diff, hopeless }) => diff && !hopeless && !diff.includes('hide_keyboard'));
  for (const { diff } of edited) execFileSync('patch', ['-p0'], { cwd: phone.cwd, input: diff });
  const statuses = await run(edited);
  const mended = edited.filter((_, i) => statuses[i].status === 'passed').map(({ name }) => name);
  const right = verdicts.filter(isRight).length;
  console.log(`${right} of ${verdicts.length} causes right; ${mended.length} of ${edited.length} edits pass`);

  expect.soft(right / verdicts.length).toBeGreaterThanOrEqual(0.9);
  expect.soft(edited.flatMap(({ name, diff }) => (mended.includes(name) ? [] : diff))).toEqual([]);
  expect(mended).toEqual(expect.arrayContaining(breakages.filter(({ mends }) => mends).map(({ name }) => name)));
});
