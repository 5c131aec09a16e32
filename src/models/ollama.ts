import { isIPv6 } from 'node:net';
import { fetchDirect, Refusal, type Transport } from './wire.ts';

/** The server's default of 4096 tokens cuts a screen's text and a picture short. Only its own API can raise that. */
const CONTEXT_TOKENS = 16_384;

/** `OLLAMA_HOST` is a URL, a host with or without a port, or a port alone. */
function baseOf(host: string): string {
  if (/^https?:\/\//.test(host)) return host.replace(/(\/v1)?\/*$/, '');
  const named = isIPv6(host) ? `[${host}]` : host.replace(/^:/, 'localhost:');
  return `http://${named}${/:\d+$/.test(named) ? '' : ':11434'}`;
}

export const ollama: Transport = async ({ signal }, { profile, env, key, system, messages, maxTokens }) => {
  const turns = messages.map(({ role, text, pictures }) => ({
    role,
    content: text,
    ...(pictures.length > 0 && { images: pictures.map((picture) => picture.toString('base64')) }),
  }));
  const response = await fetchDirect(`${baseOf(profile.base_url ?? (env.OLLAMA_HOST || 'localhost'))}/api/chat`, {
    method: 'POST',
    signal,
    headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
    body: JSON.stringify({
      model: profile.model ?? profile.name,
      stream: false,
      messages: [{ role: 'system', content: system }, ...turns],
      options: { num_predict: maxTokens, num_ctx: CONTEXT_TOKENS },
    }),
  });
  const reply = (await response.json().catch(() => undefined)) as
    | { error?: unknown; message?: { content?: unknown } }
    | undefined;
  const complaint = typeof reply?.error === 'string' ? reply.error : undefined;
  if (!response.ok) throw new Refusal(response.status, complaint ?? response.statusText, response.headers.get('retry-after'));
  if (typeof reply?.message?.content !== 'string') throw new Error(complaint ?? "its reply is not in the provider's format");
  return reply.message.content;
};
