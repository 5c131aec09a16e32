import { randomUUID } from 'node:crypto';

/** The last few values that were kept, each under a name that the page can ask for. */
export class Recent<Value> {
  readonly #values = new Map<string, Value>();
  readonly #most: number;

  constructor(most: number) {
    this.#most = most;
  }

  keep(value: Value): string {
    const id = randomUUID();
    this.#values.set(id, value);
    if (this.#values.size > this.#most) this.#values.delete(this.#values.keys().next().value!);
    return id;
  }

  get(id: string): Value | undefined {
    return this.#values.get(id);
  }
}
