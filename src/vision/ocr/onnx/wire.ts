/** A protocol buffer, one level deep: enough to change some fields and pass the others on untouched. */
export type Message = Field[];

export interface Field {
  tag: number;
  /** A varint's low 32 bits, or the bytes of any other kind. */
  value: number | Uint8Array;
  /** The field as encoded, key included. */
  encoded: Uint8Array[];
}

const [VARINT, FIXED_64, SIZED, FIXED_32] = [0, 1, 2, 5];

export function decode(bytes: Uint8Array): Message {
  let at = 0;
  const varint = () => {
    let value = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      const byte = bytes[at++] ?? 0;
      if (shift < 32) value |= (byte & 127) << shift;
      more = byte > 127;
    }
    return value >>> 0;
  };
  const fields: Message = [];
  while (at < bytes.length) {
    const start = at;
    const key = varint();
    let value: Field['value'];
    if ((key & 7) === VARINT) value = varint();
    else {
      const length = (key & 7) === SIZED ? varint() : (key & 7) === FIXED_64 ? 8 : 4;
      value = bytes.subarray(at, at + length);
      at += length;
    }
    if (at > bytes.length) throw new Error('the model file is cut short');
    fields.push({ tag: key >>> 3, value, encoded: [bytes.subarray(start, at)] });
  }
  return fields;
}

function varintOf(value: number): number[] {
  return value < 128 ? [value] : [(value & 127) | 128, ...varintOf(value >>> 7)];
}

export const encode = (message: Message): Uint8Array => Buffer.concat(message.flatMap((field) => field.encoded));

export const integer = (tag: number, value: number): Field => ({
  tag,
  value,
  encoded: [Uint8Array.from([...varintOf((tag << 3) | VARINT), ...varintOf(value)])],
});

export function float(tag: number, number: number): Field {
  const value = new Uint8Array(Float32Array.of(number).buffer);
  return { tag, value, encoded: [Uint8Array.from(varintOf((tag << 3) | FIXED_32)), value] };
}

export function sized(tag: number, content: string | Uint8Array | Message): Field {
  const parts = Array.isArray(content)
    ? content.flatMap((field) => field.encoded)
    : [typeof content === 'string' ? Buffer.from(content) : content];
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const head = Uint8Array.from([...varintOf((tag << 3) | SIZED), ...varintOf(length)]);
  return { tag, value: parts.length === 1 ? parts[0]! : new Uint8Array(), encoded: [head, ...parts] };
}

const valuesOf = (message: Message, tag: number) => message.filter((field) => field.tag === tag).map((field) => field.value);

export const integersOf = (message: Message, tag: number): number[] => valuesOf(message, tag) as number[];
export const bytesOf = (message: Message, tag: number): Uint8Array[] => valuesOf(message, tag) as Uint8Array[];
export const textsOf = (message: Message, tag: number): string[] =>
  bytesOf(message, tag).map((bytes) => Buffer.from(bytes).toString());
export const messagesOf = (message: Message, tag: number): Message[] => bytesOf(message, tag).map(decode);
export const without = (message: Message, ...tags: number[]): Message => message.filter((field) => !tags.includes(field.tag));
