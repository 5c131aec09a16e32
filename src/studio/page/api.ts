import type { Answer, CallName, News, Refusal, Request } from '../protocol.ts';

export function urlOf(path: string, query: Record<string, string> = {}): string {
  return `/${path}?${new URLSearchParams({ token: new URLSearchParams(location.search).get('token') ?? '', ...query })}`;
}

/** Fetches, and throws the server's `Refusal` or one of its own. */
export async function ask(url: string, options: RequestInit): Promise<Response> {
  const response = await fetch(url, options).catch(() => undefined);
  if (response?.ok) return response;
  const refusal: Refusal | undefined = await response?.json().catch(() => undefined);
  throw refusal ?? { code: 'offline', message: 'The studio does not answer', hint: 'Start it again, and open its new address.' };
}

export async function call<Name extends CallName>(name: Name, request: Request<Name>): Promise<Answer<Name>> {
  return (await ask(urlOf(name), { method: 'POST', body: JSON.stringify(request) })).json();
}

export function hear(onNews: (news: News) => void, onLink: (up: boolean) => void): void {
  const source = new EventSource(urlOf('news'));
  source.onmessage = ({ data }) => onNews(JSON.parse(data));
  source.onopen = () => onLink(true);
  source.onerror = () => onLink(false);
}

export const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Makes `work` run one at a time. Calls that come meanwhile are folded into one more run, with the last one's argument. */
export function latestOnly<Value = void>(work: (value: Value) => Promise<unknown>): (value: Value) => void {
  let waiting: [Value] | undefined;
  let busy = false;
  return async (value) => {
    waiting = [value];
    if (busy) return;
    busy = true;
    while (waiting) {
      const [next] = waiting;
      waiting = undefined;
      await work(next).catch(() => {});
    }
    busy = false;
  };
}
