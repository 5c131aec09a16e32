import type { Progress } from '../../core/progress.ts';
import type { Link } from './link.ts';
import { sh } from './quote.ts';

const MAX_LINES = 20_000;

/** The phone's own time, as `logcat -T` takes it. Older phones know no fractions. */
export async function markLog(progress: Progress, link: Link): Promise<string> {
  const [, seconds = '0', fraction = '000'] = /^(\d+)\.(\d{3})?/.exec(await link.read(progress, 'date', 'date +%s.%N')) ?? [];
  return `${seconds}.${fraction}`;
}

/** Each crash in the log: its package, and a sentence. */
function crashesIn(text: string): { id: string; sentence: string }[] {
  const lines = text.split('\n');
  return lines.flatMap((line, i) => {
    const java = /AndroidRuntime: Process: ([\w.]+)[^,]*, PID:/.exec(line)?.[1];
    if (java) {
      const cause = lines
        .slice(i + 1, i + 20)
        .find((next) => next.includes('AndroidRuntime: '))
        ?.split('AndroidRuntime: ')[1];
      return [{ id: java, sentence: `${java} crashed${cause ? `: ${cause.trim().slice(0, 300)}` : ''}` }];
    }
    const native = /DEBUG\s*: .*>>> ([\w.]+)\S* <<</.exec(line)?.[1];
    if (native) {
      const signal = /signal \d+ \((SIG\w+)\)/.exec(lines.slice(i, i + 20).join('\n'))?.[1];
      return [{ id: native, sentence: `${native} crashed in native code${signal ? ` (${signal})` : ''}` }];
    }
    const frozen = /ActivityManager: ANR in ([\w.]+)/.exec(line)?.[1];
    return frozen ? [{ id: frozen, sentence: `${frozen} stopped responding (ANR)` }] : [];
  });
}

/** The last crash of one of those apps. Background services crash on many phones, and are not the scenario's doing. */
export const findCrash = (text: string, apps: string[]): string | undefined =>
  crashesIn(text).findLast(({ id }) => apps.includes(id))?.sentence;

export async function readLog(progress: Progress, link: Link, since: string, apps: string[]) {
  const whole = await link.read(progress, 'logcat', sh`logcat -d -v threadtime -b main -b system -b crash -T ${since}`);
  const crash = findCrash(whole, apps);
  return { text: whole.split('\n').slice(-MAX_LINES).join('\n'), ...(crash && { crash }) };
}
