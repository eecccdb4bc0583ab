/** A message by field number. An array is a repeated field, and numbers are whole and not negative. */
export interface Fields {
  readonly [field: number]: Value | readonly Value[] | undefined;
}
type Value = string | number | boolean | Fields;

const [VARINT, FIXED_64, BYTES, FIXED_32] = [0, 1, 2, 5];

function varint(value: number): number[] {
  return value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))];
}

export function encode(fields: Fields): Buffer {
  const parts = Object.entries(fields).flatMap(([field, values]) =>
    ([values ?? []].flat() as Value[]).flatMap((value) => {
      const key = Number(field) * 8;
      if (typeof value === 'number' || typeof value === 'boolean')
        return [Buffer.from([...varint(key + VARINT), ...varint(Number(value))])];
      const bytes = typeof value === 'string' ? Buffer.from(value) : encode(value);
      return [Buffer.from([...varint(key + BYTES), ...varint(bytes.length)]), bytes];
    }),
  );
  return Buffer.concat(parts);
}

/** A `map<string, string>` as the wire has it. */
export function mapEntries(map: Readonly<Record<string, string>>): Fields[] {
  return Object.entries(map).map(([key, value]) => ({ 1: key, 2: value }));
}

/** A received message. A field that is absent has its zero value, and a nested one is only read when asked for. */
export class Message {
  private readonly values = new Map<number, (number | Buffer)[]>();

  constructor(bytes: Buffer) {
    let at = 0;
    const take = (length: number): Buffer => {
      if (length > bytes.length - at) throw new Error('its answer is cut short');
      at += length;
      return bytes.subarray(at - length, at);
    };
    const number = (): number => {
      for (let [sum, shift] = [0, 0]; shift < 70; shift += 7) {
        const byte = take(1).readUInt8();
        sum += (byte % 128) * 2 ** shift;
        if (byte < 128) return sum;
      }
      throw new Error('its answer is not protobuf');
    };
    while (at < bytes.length) {
      const key = number();
      const [field, type] = [Math.floor(key / 8), key % 8];
      if (![VARINT, FIXED_64, BYTES, FIXED_32].includes(type)) throw new Error('its answer is not protobuf');
      const values = this.values.get(field) ?? [];
      values.push(type === VARINT ? number() : take(type === BYTES ? number() : type === FIXED_64 ? 8 : 4));
      this.values.set(field, values);
    }
  }

  number(field: number): number {
    return this.values.get(field)?.findLast((value) => typeof value === 'number') ?? 0;
  }

  text(field: number): string {
    return this.bytes(field).at(-1)?.toString() ?? '';
  }

  message(field: number): Message {
    return new Message(this.bytes(field).at(-1) ?? Buffer.alloc(0));
  }

  messages(field: number): Message[] {
    return this.bytes(field).map((bytes) => new Message(bytes));
  }

  /** One value of a `map<string, string>`. */
  entry(field: number, key: string): string | undefined {
    return this.messages(field)
      .findLast((entry) => entry.text(1) === key)
      ?.text(2);
  }

  private bytes(field: number): Buffer[] {
    return this.values.get(field)?.filter((value) => typeof value !== 'number') ?? [];
  }
}
