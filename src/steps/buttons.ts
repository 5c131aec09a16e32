import { defineStep } from './definition.ts';
import { fields } from './fields.ts';

type Button = 'home' | 'back' | 'appSwitcher' | 'spotlight' | 'hideKeyboard' | 'shake' | 'clearText';

/** A step that takes no arguments and is one capability of the driver. */
const button = (name: string, capability: Button, summary: string, { keys = false } = {}) =>
  defineStep({
    name,
    summary,
    args: fields({}),
    effect: 'input',
    keys,
    needs: [capability],
    examples: [name],
    run: ({ device }) => device.perform(device.can(capability), { keys }),
  });

export const home = { ...button('home', 'home', 'Go to the home screen.'), aliases: ['press_home'] };
export const back = button('back', 'back', 'Go back one screen.');
export const appSwitcher = button('app_switcher', 'appSwitcher', 'Open the app switcher.');
export const spotlight = button('spotlight', 'spotlight', "Open the system's search.");
export const hideKeyboard = button('hide_keyboard', 'hideKeyboard', 'Put the soft keyboard away, if it is up.');
export const shake = button('shake', 'shake', 'Shake the device.');
export const clearText = button('clear_text', 'clearText', 'Empty the field that has the focus.', { keys: true });
