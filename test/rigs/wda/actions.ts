import { setTimeout as sleep } from 'node:timers/promises';

/** An error as WebDriverAgent sends it. */
export class WdaError extends Error {
  constructor(status, error, message) {
    super(message);
    Object.assign(this, { status, error });
  }
}

const malformed = (message) => new WdaError(500, 'unknown error', message);

/** Reads a pointer source as FBW3CActionsSynthesizer does, into paths of timed points. */
export function pathsOf({ parameters, actions }) {
  if (parameters?.pointerType !== 'touch') throw malformed("Only pointer type 'touch' is supported");
  const paths = [];
  let [offset, at] = [0, undefined];
  for (const [index, { type, x, y, duration }] of actions.entries()) {
    if (duration < 0 || (type === 'pause' && !duration)) throw malformed(`Bad duration for '${type}'`);
    const path = paths.at(-1);
    if (type === 'pointerMove') {
      if (typeof x !== 'number' || typeof y !== 'number') throw malformed("Both 'x' and 'y' options should be set");
      at = { x, y };
      // The first move already makes contact.
      if (!path) paths.push({ points: [{ ...at, ms: offset + (duration ?? 0) }] });
      else if (path.upAt === undefined) path.points.push({ ...at, ms: offset + (duration ?? 0) });
    } else if (type === 'pointerDown' || type === 'pointerUp') {
      if (!at) throw malformed(`The '${type}' action item must be preceded by pointerMove item`);
      if (type === 'pointerUp') path.upAt = offset;
      else if (index !== 1) paths.push({ points: [{ ...at, ms: offset }] });
    } else if (type !== 'pause') throw malformed(`'${type}' action item type is not supported`);
    offset += duration ?? 0;
  }
  return paths;
}

/** Checks a whole `actions` request, and gives the function that plays it on the glass. */
export function readActions(sources, phone, typeText) {
  if (!Array.isArray(sources) || sources.length === 0) throw malformed('No actions were given');
  const ids = sources.map(({ id }) => id);
  if (ids.some((id, i) => !id || ids.indexOf(id) !== i)) throw malformed('Action ids must be present and unique');
  const paths = sources.filter(({ type }) => type === 'pointer').flatMap(pathsOf);
  const keys = sources.filter(({ type }) => type === 'key').flatMap(({ actions }) => actions);
  return async () => {
    const start = Date.now();
    const events = [];
    // Events carry their planned times, so a busy computer does not change the gesture.
    const send = async (type, ms, ...touchPoints) => {
      await sleep(Math.max(0, start + ms - Date.now()));
      events.push(
        phone.cdp.send('Input.dispatchTouchEvent', { type, touchPoints, timestamp: (start + ms) / 1000 }).catch(() => {}),
      );
    };
    for (const { points, upAt } of paths) {
      let [from] = points;
      await send('touchStart', from.ms, { x: from.x, y: from.y });
      for (const to of points.slice(1)) {
        const count = Math.max(1, Math.ceil((to.ms - from.ms) / 16));
        for (let i = 1; i <= count; i++) {
          const along = (key) => from[key] + ((to[key] - from[key]) * i) / count;
          await send('touchMove', along('ms'), { x: along('x'), y: along('y') });
        }
        from = to;
      }
      await send('touchEnd', upAt ?? from.ms);
    }
    await Promise.all(events);
    const text = keys.flatMap(({ type, value }) => (type === 'keyUp' ? value : [])).join('');
    if (text) await typeText(text);
  };
}
