import type { DriverContext } from '../../core/driver.ts';
import { MirroirError } from '../../core/errors.ts';
import type { AppiumTarget } from './options.ts';

/** A WebDriver server and what to ask it for. */
export interface Endpoint {
  /** Without credentials, so it may be shown. */
  url: URL;
  headers: Record<string, string>;
  capabilities: Record<string, unknown>;
}

const CLOUDS = [
  { host: /(?:^|\.)browserstack\.com$/, user: '${BROWSERSTACK_USERNAME}', key: '${BROWSERSTACK_ACCESS_KEY}' },
  { host: /(?:^|\.)saucelabs\.com$/, user: '${SAUCE_USERNAME}', key: '${SAUCE_ACCESS_KEY}' },
];

const SECRET_NAME = /(?:key|token|password|passwd|secret|pin)$/i;

const decoded = (text: string) => {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
};

function capabilitiesFromEnv({ MIRROIR_APPIUM_CAPABILITIES: json }: DriverContext['env']): object {
  try {
    const parsed: unknown = JSON.parse(json || '{}');
    if (parsed instanceof Object && !Array.isArray(parsed)) return parsed;
  } catch {
    // The parser's message would quote the text, which may hold a key.
  }
  throw new MirroirError('bad_input', 'MIRROIR_APPIUM_CAPABILITIES is not a JSON object', {
    hint: 'Write it as {"platformName": "Android", "appium:automationName": "UiAutomator2"}.',
  });
}

/** Fills in variables and credentials, and hands every secret among them to `addSecret`. It sends nothing. */
export function endpointOf({ address, options }: AppiumTarget, { env, addSecret }: DriverContext): Endpoint {
  const hide = (secret: string) => {
    for (const form of new Set([secret, encodeURIComponent(secret)])) if (form) addSecret(form);
  };
  const fill = (text: string, escaped = (value: string, _before: string) => value) =>
    text.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (_, name: string, fallback: string | undefined, at: number) => {
      const value = env[name] || fallback;
      if (value === undefined)
        throw new MirroirError('bad_input', `The appium target needs the variable ${name}`, {
          hint: `Set ${name} in the environment.`,
        });
      if (SECRET_NAME.test(name)) hide(value);
      return escaped(value, text.slice(0, at));
    });
  const fillAll = (value: unknown, name = ''): unknown => {
    if (Array.isArray(value)) return value.map((item) => fillAll(item, name));
    if (value instanceof Object) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fillAll(item, key)]));
    if (typeof value !== 'string') return value;
    const filled = fill(value);
    if (SECRET_NAME.test(name)) hide(filled);
    return filled;
  };

  // A password may hold a slash or a hash, which would end the host's part of a URL.
  const inCredentials = (before: string) => /^\w+:\/\/[^/]*$/.test(before) && Boolean(address?.includes('@', before.length));
  const filled = fill(address ?? '', (value, before) => (inCredentials(before) ? encodeURIComponent(value) : value));
  const written = /\/\/[^:@/]*:(.+)@/.exec(filled)?.[1];
  if (written) addSecret(written);
  if (!/^https?:\/\//i.test(filled) || !URL.canParse(filled)) {
    throw new MirroirError('bad_input', 'The appium target has no http or https URL', {
      hint: 'Write appium:http://127.0.0.1:4723, or give the target an "address" in targets.json.',
    });
  }
  const url = new URL(filled);
  for (const [name, value] of url.searchParams) if (SECRET_NAME.test(name)) hide(value);

  // A cloud's variables go only to that cloud, and only over TLS.
  const cloud = url.protocol === 'https:' ? CLOUDS.find(({ host }) => host.test(url.hostname)) : undefined;
  const user = decoded(url.username) || fill(options.user ?? cloud?.user ?? '');
  const key = decoded(url.password) || fill(options.key ?? cloud?.key ?? '');
  const basic = Buffer.from(`${user}:${key}`).toString('base64');
  if (user || key) for (const secret of [key || user, basic]) hide(secret);
  url.username = url.password = '';
  const capabilities = fillAll(options.capabilities ?? capabilitiesFromEnv(env)) as Endpoint['capabilities'];
  return { url, headers: user || key ? { Authorization: `Basic ${basic}` } : {}, capabilities };
}

/** For messages: a query may hold a token. */
export const placeOf = ({ url }: Endpoint): string => `${url.origin}${url.pathname}`.replace(/\/$/, '');
