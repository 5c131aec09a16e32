import type { Apple, Ref } from './apple.ts';

const UTF8 = 0x08000100;
const DOUBLE = 13;

/** Reads Core Foundation values. Every function takes null, which Apple's own would crash on. */
export function coreFoundation(apple: Apple) {
  const names = new Map<string, Ref>();
  const owned: Ref[] = [];

  /** A string that lives as long as the process. */
  function name(text: string): Ref {
    if (!names.has(text)) names.set(text, apple.createString(null, text, UTF8));
    return names.get(text) ?? null;
  }

  return {
    name,
    /** Releases the object when the enclosing `scoped` ends. */
    own(object: Ref): Ref {
      if (object) owned.push(object);
      return object;
    },
    scoped<T>(work: () => T): T {
      const start = owned.length;
      try {
        return work();
      } finally {
        for (const object of owned.splice(start)) apple.release(object);
      }
    },
    items: (array: Ref): Ref[] => (array ? Array.from({ length: apple.count(array) }, (_, i) => apple.item(array, i)) : []),
    field: (dictionary: Ref, key: string): Ref => dictionary && apple.field(dictionary, name(key)),
    number(number: Ref): number {
      const value: [number] = [0];
      if (number) apple.readNumber(number, DOUBLE, value);
      return value[0];
    },
    text(string: Ref): string {
      const buffer = Buffer.alloc(4096);
      return string && apple.readString(string, buffer, buffer.length, UTF8) ? buffer.toString('utf8', 0, buffer.indexOf(0)) : '';
    },
  };
}

export type CoreFoundation = ReturnType<typeof coreFoundation>;
