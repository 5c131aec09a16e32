import type { Check, CheckResult } from '../../core/checks.ts';
import type { DriverContext } from '../../core/driver.ts';
import { MirroirError, messageOf } from '../../core/errors.ts';
import type { Progress } from '../../core/progress.ts';
import { worstOf } from '../shared/worst-check.ts';
import { type Endpoint, endpointOf, placeOf } from './endpoint.ts';
import type { AppiumTarget } from './options.ts';

type Context = DriverContext & { targets: AppiumTarget[] };

/** Asks only for the server's status: a session would be billed. */
async function serverStatus(progress: Progress, endpoint: Endpoint): Promise<CheckResult> {
  const place = placeOf(endpoint);
  const fail = (message: string, hint: string): CheckResult => ({ status: 'fail', message: `${place} ${message}`, hint });
  try {
    const { status, body } = await progress.within(10_000, 'the request', async ({ signal }) => {
      const response = await fetch(`${place}/status${endpoint.url.search}`, { headers: endpoint.headers, signal });
      const body = (await response.json().catch(() => undefined)) as
        | { value?: { ready?: boolean; message?: string } }
        | undefined;
      return { status: response.status, body };
    });
    if (status === 401 || status === 403)
      return fail('refuses the credentials', 'Check the variables that "user" and "key" name.');
    if (status !== 200 || !body?.value)
      return fail(
        `is not a WebDriver server (HTTP ${status})`,
        'Check the path: Appium 2 and 3 have none, and clouds use /wd/hub.',
      );
    if (body.value.ready !== false) return { status: 'pass', message: `${place} is ready` };
    return {
      status: 'warn',
      message: `${place} is not ready: ${body.value.message}`,
      hint: 'Attach a node, or wait for a free slot.',
    };
  } catch (error) {
    progress.signal.throwIfAborted();
    const reason = ((error as Error).cause as NodeJS.ErrnoException | undefined)?.code ?? messageOf(error);
    return fail(`does not answer (${reason})`, 'Start the server (npx appium), or correct the address.');
  }
}

function capabilitiesStatus({ capabilities }: Endpoint, { name }: AppiumTarget): CheckResult {
  const { platformName, browserName } = capabilities;
  if (platformName || browserName) return { status: 'pass', message: `${name} asks for ${browserName || platformName}` };
  return {
    status: 'warn',
    message: `${name} names no platformName, so it needs a server with default capabilities`,
    hint: 'Give the target "capabilities" in targets.json, or set MIRROIR_APPIUM_CAPABILITIES.',
  };
}

const eachTarget = (
  id: string,
  look: (progress: Progress, endpoint: Endpoint, target: AppiumTarget) => CheckResult | Promise<CheckResult>,
): Check<Context> => ({
  id,
  async run(progress, context) {
    const results = context.targets.map(async (target): Promise<CheckResult> => {
      try {
        return await look(progress, endpointOf(target, context), target);
      } catch (error) {
        if (!(error instanceof MirroirError) || error.code !== 'bad_input') throw error;
        return { status: 'fail', message: error.message, hint: error.hint ?? 'Correct targets.json.' };
      }
    });
    return worstOf(await Promise.all(results)) ?? { status: 'skip', message: 'No appium target' };
  },
});

export const checks = [
  eachTarget('appium-capabilities', (_progress, endpoint, target) => capabilitiesStatus(endpoint, target)),
  eachTarget('appium-server', serverStatus),
];
