/** The scenario with `steps`, a YAML list, at the end of its own. The rest stays as it was typed, even if it is broken. */
export function withSteps(scenario: string, steps: string): { text: string; line: number } {
  const lines = scenario.split('\n');
  if (lines.at(-1) === '') lines.pop();
  let start = lines.findIndex((line) => /^["']?steps["']?:/.test(line));
  if (start < 0) start = lines.push('steps:') - 1;
  lines[start] = lines[start]!.replace(/:\s*\[\s*\]/, ':');
  const nextKey = lines.findIndex((line, i) => i > start && /^[^\s#-]/.test(line));
  const block = lines.slice(start + 1, nextKey < 0 ? undefined : nextKey);
  const indent = block.map((line) => /^( *)-/.exec(line)?.[1]).find((found) => found !== undefined) ?? '  ';
  // Blank lines and comments at the margin lead up to the next key.
  const end = start + 2 + block.findLastIndex((line) => line.trim() !== '' && !line.startsWith('#'));
  const added = steps.trimEnd().split('\n');
  lines.splice(end, 0, ...added.map((line) => indent + line));
  return { text: `${lines.join('\n')}\n`, line: end + 1 };
}
