import { expect, onTestFinished, test } from 'vitest';
import { lacksAppium, startAppium } from '../../rigs/appium/server.ts';
import { demoProject } from '../../rigs/demo-project.ts';
import { DEMO_PHONE } from '../../rigs/phone.ts';

test.skipIf(lacksAppium)(
  'a demo scenario passes live and compiled through a real Appium server',
  { timeout: 240_000 },
  async () => {
    const appium = await startAppium();
    onTestFinished(appium.close);
    const target = { type: 'appium', address: appium.url, capabilities: await appium.capabilities(), url: DEMO_PHONE };
    await demoProject(target).passLiveAndCompiled('messages.yaml');
    expect(await appium.sessions()).toEqual([]);
  },
);
