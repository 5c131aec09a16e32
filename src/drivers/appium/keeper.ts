/**
 * A process of its own that opens one session and deletes it when its parent lets go or dies.
 * Sessions are billed, and nothing inside a process runs after `kill -9`, a crash, or an exit while the grid still queues.
 */
import type { remote } from 'webdriverio';

export type KeeperRequest = Parameters<typeof remote>[0];
export type KeeperReply = { sessionId: string; capabilities: Record<string, unknown> } | { error: string };

const released = new Promise((resolve) => process.once('disconnect', resolve));
// A CI job is cancelled by a signal to every process in it; the parent's end follows.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});

const reply = (message: KeeperReply) => process.send?.(message, undefined, undefined, () => {});

process.once('message', async (request: KeeperRequest) => {
  try {
    const { remote } = await import('webdriverio');
    if (!process.connected) return;
    const browser = await remote(request);
    reply({ sessionId: browser.sessionId, capabilities: { ...browser.capabilities } });
    await released;
    await browser.deleteSession();
    process.exit(0);
  } catch (error) {
    reply({ error: (error as Error).message });
    await released;
    process.exit((error as Error).name === 'invalid session id' ? 0 : 1);
  }
});
