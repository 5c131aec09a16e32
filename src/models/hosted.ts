import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { APICallError, generateText, type LanguageModel, type ModelMessage } from 'ai';
import type { Progress } from '../core/progress.ts';
import { type Call, fetchDirect, Refusal, type Transport } from './wire.ts';

const OPENAI = 'https://api.openai.com';

/** A base is given with or without its `/v1`. One with a version of its own, such as `/v1beta/openai`, stays as it is. */
function versioned(base: string): string {
  const url = base.replace(/\/+$/, '');
  return /\/v\d\w*(\/|$)/.test(new URL(url).pathname) ? url : `${url}/v1`;
}

async function generate({ signal }: Progress, model: LanguageModel, { system, messages, maxTokens }: Call): Promise<string> {
  // The library would print its own notes into the user's terminal.
  globalThis.AI_SDK_LOG_WARNINGS = false;
  const turns = messages.map(({ role, text, pictures }): ModelMessage => {
    if (role === 'assistant' || !pictures.length) return { role, content: text };
    const images = pictures.map((image) => ({ type: 'image' as const, image, mediaType: 'image/jpeg' }));
    return { role, content: [...images, { type: 'text', text }] };
  });
  try {
    const request = { model, system, messages: turns, maxOutputTokens: maxTokens, maxRetries: 0, abortSignal: signal };
    const { text, finishReason } = await generateText(request);
    if (!text && finishReason === 'length') throw new Error('it used up max_tokens before it answered');
    return text;
  } catch (error) {
    if (!APICallError.isInstance(error) || error.statusCode === undefined) throw error;
    if (error.statusCode < 300) throw new Error("its reply is not in the provider's format");
    const message = error.data ? error.message : error.responseBody || error.message;
    throw new Refusal(error.statusCode, message, error.responseHeaders?.['retry-after']);
  }
}

export const anthropic: Transport = (progress, call) => {
  const { profile, env, key = '' } = call;
  const baseURL = versioned(profile.base_url ?? (env.ANTHROPIC_BASE_URL || 'https://api.anthropic.com'));
  return generate(progress, createAnthropic({ baseURL, apiKey: key, fetch: fetchDirect })(profile.model ?? profile.name), call);
};

export const openai: Transport = async (progress, call) => {
  const { profile, env, key } = call;
  const baseURL = versioned(profile.base_url ?? (env.OPENAI_BASE_URL || OPENAI));
  const send = (newName: boolean) => {
    const provider = createOpenAICompatible({
      name: 'openai',
      baseURL,
      apiKey: key,
      fetch: fetchDirect,
      transformRequestBody: ({ max_tokens, ...body }) => ({
        ...body,
        [newName ? 'max_completion_tokens' : 'max_tokens']: max_tokens,
      }),
    });
    return generate(progress, provider(profile.model ?? profile.name), call);
  };
  // Reasoning models refuse the limit's old name, and some compatible servers its new one.
  const newName = baseURL.startsWith(`${OPENAI}/`);
  try {
    return await send(newName);
  } catch (error) {
    if (error instanceof Refusal && error.status === 400 && /max_(completion_)?tokens/.test(error.message)) return send(!newName);
    throw error;
  }
};
