import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { Handsets } from '../../src/app/handsets.ts';
import { Workspace } from '../../src/app/workspace.ts';
import { Progress } from '../../src/core/progress.ts';
import { prepareServer } from '../../src/mcp/server.ts';
import { scratch } from './context.ts';

/** A project and a home folder. A name that starts with `~/` is in the home folder, and data is written as JSON. */
export function project(files = {}) {
  const [cwd, home] = [scratch(), scratch()];
  for (const [name, content] of Object.entries(files)) {
    const file = name.startsWith('~/') ? join(home, name.slice(2)) : join(cwd, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content));
  }
  return { cwd, home };
}

/** The SDK's client on a transport. `call` gives `{ text, images, isError }`, and `do` the text of a call that must pass. */
export async function agentOn(transport) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport, { timeout: 110_000 });
  async function call(name, args = {}, options = {}) {
    const { content, isError = false } = await client.callTool({ name, arguments: args }, undefined, {
      timeout: 110_000,
      ...options,
    });
    const text = content.flatMap((part) => part.text ?? []).join('\n');
    return { text, isError, images: content.flatMap((part) => (part.data ? Buffer.from(part.data, 'base64') : [])) };
  }
  return {
    client,
    call,
    async do(name, args) {
      const { text, isError } = await call(name, args);
      if (isError) throw new Error(`${name}: ${text}`);
      return text;
    },
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
  };
}

/** What `mirroir mcp` serves, in this process, with a client. Other options are the `Handsets`'. */
export async function startAgent({ files, place = project(files), env = {}, timeout = 60, ...options } = {}) {
  const workspace = new Workspace({
    cwd: place.cwd,
    env: { ...process.env, HOME: place.home, ...env },
    flags: { timeout },
    notify() {},
  });
  const handsets = new Handsets(workspace, { access: 'closed', confined: true, ...options });
  const makeServer = await prepareServer(handsets);
  const [near, far] = InMemoryTransport.createLinkedPair();
  await makeServer().connect(far);
  const agent = await agentOn(near);
  return {
    ...agent,
    ...place,
    workspace,
    handsets,
    makeServer,
    async close() {
      await agent.client.close();
      await handsets.close(new Progress());
      await workspace.close();
    },
  };
}

/** The ids and places of the lines of a reply that read `label`. */
export const elementsIn = (text, label) =>
  [...text.matchAll(/^(e\d+) (\d+),(\d+) (.*)$/gm)]
    .filter((match) => match[4] === label)
    .map(([, id, x, y]) => ({ id, x: Number(x), y: Number(y) }));
