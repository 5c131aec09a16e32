/** Past this many openings, a reply is prose. It keeps the search from growing with the square of the length. */
const OPENINGS = 20;

/** Where the object that opens at `start` ends. */
function endOf(text: string, start: number): number | undefined {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(/"(?:[^"\\]|\\.)*"?|[{}]/gs)) {
    if (token === '{') depth++;
    else if (token === '}' && --depth === 0) return start + index + 1;
  }
  return undefined;
}

/** The first JSON object in a model's answer, which may wrap it in prose, a code fence or its own thinking. */
export function objectIn(answer: string): Record<string, unknown> | undefined {
  const text = answer.replace(/^\s*<think>.*?<\/think>/s, '');
  for (let tries = 0, start = text.indexOf('{'); start >= 0 && tries < OPENINGS; tries++) {
    const end = endOf(text, start);
    // What lies inside an object that was cut short is not the answer.
    if (end === undefined && /^\{\s*"/.test(text.slice(start))) return undefined;
    try {
      return JSON.parse(text.slice(start, end));
    } catch {
      start = text.indexOf('{', end ?? start + 1);
    }
  }
  return undefined;
}
