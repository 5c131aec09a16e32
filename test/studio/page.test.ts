import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { modelServer, writeProfile } from '../rigs/model-server.ts';
import { html, project } from '../rigs/pages.ts';
import { eventually, lacksBrowser, openStudioPage, reportingPhone, startStudio } from '../rigs/studio.ts';

const MARKUP = '<img src=x onerror=alert(1)>';
const PASSWORD = 'plum-Tiger-8841';

describe.skipIf(lacksBrowser)('the studio page on the demo phone', () => {
  let cwd, phone, studio, ui;
  const read = (file) => readFileSync(join(cwd, file), 'utf8');
  const yaml = (...steps) => `steps:\n${steps.map((step) => `  - ${step}\n`).join('')}`;
  const goTo = async (screen) => {
    const text = yaml(screen ? `open_url: "#dev.mirroir.${screen}"` : 'sleep: 0.01');
    expect(await studio.call('run', { device: 'phone', file: 'go.yaml', text })).toBe(true);
    phone.events.length = 0;
  };
  const summary = () => ui.textOf('.summary')();
  const idle = () => ui.page.waitForSelector('.primary[aria-disabled=false]');

  beforeAll(async () => {
    phone = await reportingPhone();
    const targets = { phone: { type: 'web', address: phone.address }, other: { type: 'web', address: 'other.html' } };
    cwd = project({
      '.mirroir-mcp/targets.json': JSON.stringify({ default_target: 'phone', targets }),
      'scenarios/about.yaml': yaml('launch: Settings'),
      'other.html': html('<p>&lt;b&gt;Other&lt;/b&gt; screen</p>'),
    });
    studio = await startStudio([], { cwd });
    ui = await openStudioPage(studio, 'phone');
  });
  beforeEach(async () => {
    await ui.press('Watch');
    await ui.press('New');
    await eventually(() => ui.editor.inputValue()).toBe('name: New scenario\n\nsteps:\n');
  });
  afterEach(() => expect(ui.errors).toEqual([]));
  afterAll(async () => {
    await ui?.close();
    await studio?.close();
    phone?.close();
  });

  test('watching shows what changes and sends nothing; control taps, scrolls and goes back', async () => {
    const frames = () => ui.page.locator('canvas').evaluate(({ dataset }) => Number(dataset.frames));
    const before = await frames();
    await goTo('settings');
    await eventually(frames).toBeGreaterThan(before);
    await ui.click('Display');
    await ui.page.keyboard.type('x');

    await ui.press('Control');
    await ui.click('General');
    await eventually(() => phone.events).toEqual(['General']);
    await ui.label('About');
    await ui.press('Back');
    await ui.page.mouse.move(...(await ui.label('Airplane Mode')));
    await ui.page.mouse.wheel(0, 400);
    const shown = async () => (await studio.call('read', { device: 'phone' })).map(({ text }) => text);
    await eventually(shown).not.toContain('Airplane Mode');
    await ui.press('Home');
    await ui.label('Playground');
  });

  test('control holds, and drags along the path of the mouse', async () => {
    await goTo('playground/long-press');
    await ui.press('Control');
    await ui.page.mouse.click(...(await ui.label('Hold me')), { delay: 900 });
    await eventually(() => phone.events).toContain('Long press');

    await goTo('playground/drag');
    const [parcel, basket] = [await ui.label('Parcel'), await ui.label('Basket')];
    await ui.drag(parcel, [parcel[0] + 120, parcel[1]], basket);
    await ui.page.waitForSelector('.live .gesture[data-kind=draw]', { state: 'attached' });
    await eventually(() => phone.events).toEqual(['Drop']);
  });

  test('records a sign-in without its password, and runs and saves it', async () => {
    await goTo();
    await ui.press('Record');
    await ui.page.waitForSelector('.phone.recording[data-mode=control]');
    await ui.click('Login');
    await ui.click('Email');
    await ui.page.keyboard.type('ada@example.com');
    await ui.label('ada@example.com');
    await ui.click('Password');
    await ui.page.keyboard.type(PASSWORD);
    await ui.page.keyboard.press('Enter');
    await ui.label('Sign Out');
    await ui.press('Record');
    await ui.page.waitForSelector('.phone:not(.recording)');
    const recorded = await ui.editor.inputValue();
    expect(recorded).toMatch(
      /tap: Login\n.*tap: Email\n.*type: ada@example.com\n.*tap: Password\n.*\$\{PASSWORD\}.*assert_visible/s,
    );

    await ui.page.getByLabel('PASSWORD', { exact: true }).fill(PASSWORD);
    await ui.press('Run');
    await eventually(summary).toMatch(/New scenario passed/);
    const tiles = await ui.page.locator('.tile[data-status=passed]').count();
    expect(tiles).toBe(recorded.match(/^ {2}- /gm).length);
    await eventually(() =>
      ui.page
        .locator('.tile img')
        .first()
        .evaluate((image) => image.naturalWidth),
    ).toBeGreaterThan(0);
    await ui.page.keyboard.press('Control+s');
    await eventually(ui.textOf('.saved')).toBe('Saved');
    expect(read('scenarios/untitled.yaml')).toBe(recorded);
    expect((await ui.page.content()) + recorded + studio.output.stderr).not.toContain(PASSWORD);
  });

  test('shows problems on their lines as text, and runs one step by keyboard without a reset', async () => {
    await goTo('settings');
    await ui.editor.fill(yaml('tap: General', 'tapp: About', `"${MARKUP}"`));
    await eventually(ui.textOf('.problems')).toMatch(/3:5 There is no step "tapp".*"tap".*4:5 There is no step "<img"/s);
    expect(await ui.page.locator('.row.wrong').allInnerTexts()).toMatchObject(
      [/tapp: About/, /<img src=x/].map((each) => expect.stringMatching(each)),
    );
    expect(await ui.page.locator('.scenario img').count()).toBe(0);

    await ui.editor.fill(yaml('tap: General', 'tap: About', 'type: ${NOT_SET}'));
    await ui.page.keyboard.press('Control+Home');
    for (const line of [2, 3]) {
      await ui.page.keyboard.press('Control+Shift+Enter');
      await ui.page.waitForSelector(`.row:nth-child(${line})[data-status=passed]`);
      await eventually(() => ui.editor.evaluate((box) => box.value.slice(0, box.selectionStart).split('\n').length)).toBe(
        line + 1,
      );
    }
    expect(phone.events).toEqual(['General', 'About']);
  });

  test('Esc ends a run at once, skips its after steps and switches control off', async () => {
    await goTo();
    await ui.press('Control');
    await ui.editor.fill(`${yaml('long_press: { point: [0.5, 0.7], duration: 30 }', 'tap: Shop')}after:\n  - tap: Mail\n`);
    await ui.press('Run');
    await ui.page.waitForSelector('.live .gesture[data-kind=long_press]', { state: 'attached' });
    await ui.page.mouse.click(...(await ui.place(0.5, 0.5)));
    await eventually(ui.textOf('.toasts')).toMatch(/busy/);
    await ui.page.keyboard.press('Escape');
    await eventually(summary).toMatch(/stopped after/);
    expect(await ui.page.locator('.phone').getAttribute('data-mode')).toBe('watch');
    await idle();

    // A second finger would be no tap.
    await ui.press('Control');
    await ui.click('Settings');
    await eventually(() => phone.events.filter((name) => name !== '(nothing)')).toEqual(['Settings']);
  });

  test('the inspector names targets, and saves a box as an image that a run then finds', async () => {
    await goTo('playground/icons');
    await ui.press('Inspect');
    await ui.page.mouse.move(...(await ui.label('Icon Buttons')));
    await eventually(ui.textOf('.finding [role=status]')).toMatch(/Reads “Icon Buttons”\s+tap: Icon Buttons/);

    let icon;
    for (let y = 0.15; y < 0.7 && !icon?.step.includes('image'); y += 0.04)
      icon = await studio.call('inspect', { device: 'phone', at: { x: 0.5, y } });
    const { left, top, right, bottom } = icon.box;
    await ui.drag(await ui.place(left / 390, top / 844), await ui.place(right / 390, bottom / 844));
    await ui.press('Add tap');
    await eventually(() => ui.editor.inputValue()).toMatch(/tap: \{ image: images\/icon-\w+\.png \}/);
    expect(readdirSync(join(cwd, 'scenarios/images'))).toHaveLength(1);
    expect(phone.events).toEqual([]);
    await ui.press('Run step');
    await eventually(() => phone.events).toEqual(['star']);
    await idle();
  });

  test('never overwrites a file that changed on disk without asking', async () => {
    await ui.page.getByLabel('Open a scenario').selectOption('scenarios/about.yaml');
    await eventually(() => ui.editor.inputValue()).toBe(yaml('launch: Settings'));
    await ui.editor.fill(yaml('launch: Shop'));
    writeFileSync(join(cwd, 'scenarios/about.yaml'), yaml('launch: Mail'));
    await ui.press('Save');
    await eventually(ui.textOf('.scenario > .banner')).toMatch(/has changed on disk/);
    expect(read('scenarios/about.yaml')).toBe(yaml('launch: Mail'));
    await ui.press('Overwrite it');
    await eventually(() => read('scenarios/about.yaml')).toBe(yaml('launch: Shop'));

    await ui.page.getByLabel('File').fill('../outside.yaml');
    await ui.press('Save');
    await eventually(ui.textOf('.toasts')).toMatch(/outside the project/);
    expect(existsSync(join(cwd, '../outside.yaml'))).toBe(false);
  });

  test('a goal asks before a destructive step, and its path joins the scenario', async () => {
    await goTo('settings');
    const plan = { plan: ['Open General'] };
    const risky = { why: MARKUP, step: { tap: 'General' }, destructive: true };
    const model = await modelServer(
      'openai',
      ...[plan, risky, plan, risky, { done: 'About' }].map((reply) => JSON.stringify(reply)),
    );
    writeProfile(join(cwd, '.mirroir-mcp'), 'local', { provider: 'openai', model: 'scripted', base_url: model.url });
    await ui.page.getByLabel('Model').fill('local');
    await ui.page.getByLabel('Goal').fill('Open the general settings');
    await ui.press('Do it');
    await eventually(ui.textOf('.goal [role=alert]')).toContain(MARKUP);
    await ui.page.keyboard.press('Enter');
    await eventually(summary).toMatch(/not reached/);
    expect(phone.events).toEqual([]);

    await idle();
    await ui.press('Do it');
    await ui.press('Allow');
    await eventually(() => ui.editor.inputValue()).toContain('  - tap: General\n');
    expect(phone.events).toEqual(['General']);
  });

  test('the picker shows another device, with control off, and its text stays text', async () => {
    await ui.press('Control');
    await ui.page.getByLabel('Device', { exact: true }).selectOption('other');
    await eventually(ui.textOf('.log')).toContain('Connected to other');
    expect(await ui.page.locator('.phone').getAttribute('data-mode')).toBe('watch');
    await ui.page.waitForSelector('.notice', { state: 'hidden' });
    await ui.press('Inspect');
    for (const [key, times] of [
      ['ArrowUp', 43],
      ['ArrowLeft', 15],
    ])
      for (let i = 0; i < times; i++) await ui.page.keyboard.press(key);
    await ui.page.keyboard.press('Enter');
    await ui.press('Add assert_visible');
    await eventually(() => ui.editor.inputValue()).toMatch(/assert_visible: .?b>Other<\/b/);
    expect(await ui.page.locator('.finding b, .rows b').count()).toBe(0);
  });
});
