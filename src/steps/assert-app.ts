import { MirroirError } from '../core/errors.ts';
import { quoted } from '../core/text.ts';
import { NotYet } from '../device/poll.ts';
import { ASSERT_MS } from './assert-visible.ts';
import { defineStep } from './definition.ts';
import { App, fields } from './fields.ts';

export const assertApp = defineStep({
  name: 'assert_app',
  summary: 'Fail unless an app is in front within 5 seconds.',
  args: fields({ app: App }, { bare: 'app' }),
  effect: 'read',
  needs: ['currentApp'],
  examples: ['assert_app: Settings'],
  async run({ device, progress, timeoutMs }, { app }) {
    await device.rest();
    const meant = await device.session.driver.resolveApp?.(progress, app);
    const names = [app, meant?.id].map((name) => name?.toLowerCase());
    await device.until(Math.min(ASSERT_MS, timeoutMs), async () => {
      const front = await device.can('currentApp')(progress);
      if ([front?.id, front?.name].some((name) => name !== undefined && names.includes(name.toLowerCase()))) return undefined;
      const reason = `${quoted(app)} is not in front: ${front ? quoted(front.name || front.id) : 'no app'} is`;
      return new NotYet(reason, { error: () => new MirroirError('step_failed', reason), retryMs: 200 });
    });
  },
});
