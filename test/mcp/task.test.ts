import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, it, onTestFinished } from 'vitest';
import { packageFile } from '../../src/core/package-files.ts';
import { agentOn, elementsIn, project } from '../rigs/agent.ts';
import { mirroir } from '../rigs/cli.ts';
import { DEMO_PHONE } from '../rigs/phone.ts';

const DEVICE = ['--device', `web:${DEMO_PHONE}`, '--timeout', '60'];
const PASSWORD = 'correct-horse-42';

const transports = {
  async stdio({ cwd, home }) {
    const args = [packageFile('dist/cli/main.js'), 'mcp', ...DEVICE];
    const agent = await agentOn(
      new StdioClientTransport({ command: process.execPath, args, cwd, env: { ...process.env, HOME: home } }),
    );
    return { ...agent, stop: () => agent.client.close() };
  },
  async http({ cwd, home }) {
    const server = mirroir(['mcp', '--http', '0', ...DEVICE], { cwd, env: { HOME: home } });
    onTestFinished(() => void server.child.kill());
    await expect.poll(() => server.output.stdout, { timeout: 100_000 }).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp\n/);
    const file = join(home, '.mirroir-mcp/mcp-token');
    expect(statSync(file).mode & 0o777).toBe(0o600);
    const token = readFileSync(file, 'utf8').trim();
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    const agent = await agentOn(new StreamableHTTPClientTransport(new URL(server.output.stdout.trim()), { requestInit }));
    async function stop() {
      await agent.client.close();
      server.child.kill('SIGINT');
      const { exit, stdout, stderr } = await server;
      expect([exit, (stdout + stderr).includes(token)]).toEqual([130, false]);
    }
    return { ...agent, stop };
  },
};

it.each(Object.keys(transports))(
  'an agent signs in over %s, and what it saves replays with no OCR',
  async (transport) => {
    const place = project({ '.mirroir-mcp/permissions.json': { allow: ['*'] } });
    const agent = await transports[transport](place);
    onTestFinished(() => agent.client.close());

    const [icon] = elementsIn(await agent.do('describe_screen'), 'Login');
    await agent.do('tap', { id: icon.id });
    await agent.do('tap', { text: ['Username', 'Email'] });
    expect(await agent.do('type_text', { text: 'demo@example.com' })).toMatch(/^e\d+ \d+,\d+ demo@example.com$/m);
    await agent.do('tap', { text: 'Password' });
    expect(await agent.do('type_text', { text: PASSWORD })).toContain('ok type "•••" (step 5)');
    const steps = [{ tap: 'Sign In' }, { wait_for: 'Welcome' }, { assert_not_visible: 'Wrong password' }];
    expect(await agent.do('run_steps', { steps })).toContain('Sign Out');
    const saved = await agent.do('save_scenario', { name: 'Sign in' });
    expect(saved).toContain('- tap: Login\n  - tap: Email\n  - type: demo@example.com\n  - tap: Password\n  - type: ${PASSWORD}');
    expect(await agent.do('list_scenarios')).toBe('sign-in [compiled]: Sign in');
    await agent.stop();

    const folder = join(place.cwd, 'scenarios');
    expect(readdirSync(folder)).toEqual(['sign-in.compiled.json', 'sign-in.yaml']);
    for (const name of readdirSync(folder)) expect(readFileSync(join(folder, name), 'utf8')).not.toContain(PASSWORD);
    // On a busy computer the app may outlast a guard's patience, and the step is then read. No retry could mend a wrong guard.
    const replay = async () => {
      await mirroir(['test', 'sign-in', '--json', 'out.json', ...DEVICE], { cwd: place.cwd, env: { PASSWORD } });
      return JSON.parse(readFileSync(join(place.cwd, 'out.json'), 'utf8')).scenarios;
    };
    await expect.poll(replay, { timeout: 200_000 }).toMatchObject([{ status: 'passed', mode: 'compiled', ocrCalls: 0 }]);
  },
  400_000,
);
