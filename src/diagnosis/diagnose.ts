import type { ErrorCode } from '../core/errors.ts';
import { fromRect } from '../core/hints.ts';
import { placeOf } from './reading.ts';
import { behindBanner, behindDialog, behindKeyboard, keyboardUp } from './rules/covered.ts';
import { blank, crashed, otherApp, unknown } from './rules/faults.ts';
import { layoutKept, misspelt, replaced, replacedAmongOthers, speltAlike } from './rules/label.ts';
import { saysLoading, spinning } from './rules/loading.ts';
import { ambiguous, unexpectedlyVisible } from './rules/matches.ts';
import { earlierInputIdle, lastInputIdle } from './rules/no-effect.ts';
import { furtherDown, misled, scrolledPast, wrongScreen } from './rules/place.ts';
import type { Finding, Rule, Scene } from './scene.ts';

/** The rules for each error. The first that fits wins, so direct evidence comes before likelihood. */
const RULES: Partial<Record<ErrorCode, Rule[]>> = {
  not_found: [
    crashed,
    saysLoading,
    scrolledPast,
    behindKeyboard,
    spinning,
    lastInputIdle,
    misspelt,
    behindBanner,
    earlierInputIdle,
    replaced,
    misled,
    replacedAmongOthers,
    speltAlike,
    behindDialog,
    keyboardUp,
    furtherDown,
    wrongScreen,
  ],
  covered: [crashed, saysLoading, behindDialog],
  ambiguous: [ambiguous],
  still_visible: [saysLoading, spinning, lastInputIdle, unexpectedlyVisible],
  blank_screen: [spinning, blank],
  step_failed: [crashed, otherApp],
};

const ERROR_LINE = /uncaught|exception|fatal|\berror\b/i;
const LOG_LINE_LENGTH = 200;

/** What holds whatever the cause. */
function commonEvidence(scene: Scene): string[] {
  const { hint, inputs, error, deviceLog = '' } = scene;
  const kept = layoutKept(scene);
  const complaint = deviceLog.split('\n').findLast((line) => ERROR_LINE.test(line));
  return [
    hint?.at && `When compiled, it stood at ${placeOf(fromRect(hint.at))}.`,
    kept !== undefined && `The rest of the screen has ${Math.round(100 * kept)}% of its compiled layout.`,
    inputs.length > 0 && `The last input was ${inputs.at(-1)?.step}.`,
    error.evidence?.log?.length && `While waiting: ${[...new Set(error.evidence.log)].slice(-3).join('; ')}.`,
    complaint && `The device log's last error: ${complaint.trim().slice(0, LOG_LINE_LENGTH)}`,
  ].filter((line) => typeof line === 'string');
}

/** The likeliest cause of a failed step. */
export async function diagnose(scene: Scene): Promise<Finding> {
  let finding: Finding | undefined;
  for (const rule of RULES[scene.error.code] ?? []) finding ??= await rule(scene);
  finding ??= unknown(scene.error);
  return { ...finding, evidence: [...(finding.evidence ?? []), ...commonEvidence(scene)] };
}
