import { Secrets } from '../../src/core/secrets.ts';
import { scratch } from '../rigs/context.ts';

/** It has none of this computer's keys. */
export const modelContext = (env = {}) => ({ projectDir: scratch(), homeDir: scratch(), env, secrets: new Secrets() });
