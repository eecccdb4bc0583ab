import fc from 'fast-check';
import t from 'tap';
import { encode, Message, mapEntries } from '../../../../src/host/probes/cri/protobuf.ts';

const SEEDED = { seed: 1, numRuns: 300 };

t.test("writes the examples of protobuf's own encoding guide", async (t) => {
  t.equal(encode({ 1: 150 }).toString('hex'), '089601');
  t.equal(encode({ 2: 'testing' }).toString('hex'), '120774657374696e67');
  t.equal(encode({ 3: { 1: 150 } }).toString('hex'), '1a03089601');
});

t.test('reads back what it wrote', async (t) => {
  const text = fc.string({ unit: 'grapheme', maxLength: 200 });
  const property = fc.property(
    fc.integer({ min: 4, max: 5000 }),
    fc.maxSafeNat(),
    text,
    text,
    (field, n, key, value) => {
      const read = new Message(encode({ 1: { [field]: n }, 2: mapEntries({ [`.${key}`]: value }), [field]: value }));
      return read.message(1).number(field) === n && read.entry(2, `.${key}`) === value && read.text(field) === value;
    },
  );
  t.doesNotThrow(() => fc.assert(property, SEEDED));
});

t.test('passes over fixed-size fields, and gives zero values for absent ones', async (t) => {
  const read = new Message(Buffer.from('0901020304050607081501020304180a', 'hex'));
  t.same([read.number(3), read.number(4), read.text(4), read.messages(4)], [10, 0, '', []]);
});

t.test('reads any bytes, or refuses them in words', async (t) => {
  const property = fc.property(fc.uint8Array(), (bytes) => {
    try {
      return new Message(Buffer.from(bytes)).number(1) >= 0;
    } catch (error) {
      return /^its answer is (?:cut short|not protobuf)$/.test(error.message);
    }
  });
  t.doesNotThrow(() => fc.assert(property, SEEDED));
});
