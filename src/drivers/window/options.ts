import { Type } from '@sinclair/typebox';

/** The keys that say which window, as the original tool's `targets.json` spells them. */
export const selectorOptions = {
  bundle_id: Type.Optional(Type.String({ description: "The app's bundle id; on X11, its application id or window class." })),
  process_name: Type.Optional(Type.String({ description: "The app's name or the name of its executable." })),
  window_title_contains: Type.Optional(Type.String({ description: "Part of the window's title." })),
};
