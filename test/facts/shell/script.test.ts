import t from 'tap';
import { Budget } from '../../../src/facts/shell/budget.ts';
import { readScript } from '../../../src/facts/shell/script.ts';
import { LIMITS } from '../../../src/model/limits.ts';

function read(text) {
  const calls = [];
  const script = {
    text,
    origin: { path: '/wrap' },
    parameters: [],
    environment: new Map(),
    incomplete: false,
    folder: '/',
  };
  const gaveUp = readScript(script, { budget: new Budget(), call: ({ command }) => calls.push(command[0].value) > 0 });
  return { gaveUp, calls };
}

t.test('a script is read up to the limit of size, and not at all past it', async (t) => {
  const text = 'exec kubelet #'.padEnd(LIMITS.wrapperBytes, 'a');
  t.same(read(text), { gaveUp: undefined, calls: ['kubelet'] });
  t.same(read(`${text}a`), { gaveUp: 'is larger than 256 KiB', calls: [] });
});
