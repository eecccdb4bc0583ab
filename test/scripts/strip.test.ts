import { readFileSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import t from 'tap';
import { DEFAULT_NODE } from '../../scripts/base-node.ts';
import { stripped } from '../../scripts/strip.ts';
import { elfProgram, scratchFolder } from '../support/tree.ts';

const small = stripped(readFileSync(DEFAULT_NODE));

t.test('a stripped Node has no symbol table, and runs', async (t) => {
  const tableAt = Number(small.readBigUInt64LE(40));
  const types = Array.from({ length: small.readUInt16LE(60) }, (_, at) => small.readUInt32LE(tableAt + at * 64 + 4));
  const [SYMBOLS, DYNAMIC_SYMBOLS] = [2, 11];
  t.same([types.includes(SYMBOLS), types.includes(DYNAMIC_SYMBOLS)], [false, true]);
  const path = `${scratchFolder()}/node`;
  writeFileSync(path, small, { mode: 0o755 });
  t.equal((await execa(path, ['--print', '6 * 7'], { extendEnv: false })).stdout, '42');
});

t.test('a program with nothing to strip stays as it is', async (t) => {
  t.ok(stripped(small).equals(small));
  t.ok(stripped(elfProgram('aarch64')).equals(elfProgram('aarch64')));
});
