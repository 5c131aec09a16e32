import { expect, test } from 'vitest';
import { PASSWORD, recordAndReplay, SOURCES } from '../rigs/person.ts';

async function tour(person) {
  await person.tap('Login', { y: 0.35 });
  await person.tap('Email', { x: 0.7 });
  await person.type('ada@exq');
  await person.key('BackSpace');
  await person.type('ample.com');
  await person.tap('Password');
  await person.type(PASSWORD);
  await person.key('Return');
  await person.home();

  await person.tap('Shop');
  await person.tap('Add Coffee Mug');
  await person.home();

  await person.tap('Settings');
  await person.scrollTo('Weather');
  await person.tap('Weather', { x: 0.65 });
  await person.tap('Background Refresh', { x: 0.89 });
  await person.home();

  await person.tap('Playground');
  await person.tap('Double Tap');
  await person.doubleTap('Tap twice');
  await person.tap('Back');
  await person.tap('Long Press');
  await person.hold('Hold me');
  await person.tap('Rename');
  await person.tap('Back');
  await person.tap('Drag and Drop');
  await person.drag('Parcel', 'Basket');
  await person.tap('Back');
  await person.tap('Icon Buttons');
  await person.tap('star');
}

test.for(Object.keys(SOURCES))('a tour of the demo phone, recorded on %s, passes unedited', async (name) => {
  const text = await recordAndReplay(await SOURCES[name](), tour);
  console.log(text);
  for (const line of [
    'tap: Login',
    'tap: Email',
    'type: ada@example.com',
    'tap: Password',
    'type: ${PASSWORD}',
    'press_key: return',
    'tap: { text: Add, right_of: Coffee Mug }',
    'scroll_to: ',
    'tap: Weather',
    'double_tap: Tap twice',
    'tap: Icon Buttons',
    'drag: { from: Parcel, to: Basket }',
    'wait_for: ',
  ])
    expect(text).toContain(`  - ${line}`);
  expect(text).toMatch(/long_press: .*Hold me/);
  expect(text).toMatch(/tap: \{ image: images\/icon-\w+\.png \}\n {2}- assert_visible: Starred\n$/);
});
