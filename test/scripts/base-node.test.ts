import { readdirSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import t from 'tap';
import { baseNode, DEFAULT_NODE, FUSE } from '../../scripts/base-node.ts';
import { build } from '../../scripts/build.ts';
import { requireMaintained } from '../../scripts/release/end-of-life.ts';
import { elfProgram, scratchFolder } from '../support/tree.ts';

function fileOf(...parts) {
  const path = `${scratchFolder()}/node`;
  writeFileSync(path, Buffer.concat(parts.map((part) => Buffer.from(part))));
  return path;
}

const official = `\0node.js/v99.1.2\0${FUSE}:0\0GLIBC_2.17\0GLIBC_2.28\0GLIBC_2.2.5\0libatomic.so.1\0`;

t.test('what is read from a Node is what it says of itself', async (t) => {
  const { stdout } = await execa(DEFAULT_NODE, ['--version'], { extendEnv: false });
  t.match(baseNode(DEFAULT_NODE), { version: stdout.slice(1), architecture: { node: process.arch } });
});

t.test('a Node for another architecture is read without running it', async (t) => {
  const expected = { version: '99.1.2', architecture: { rpm: 'aarch64' }, glibc: '2.28', needsLibatomic: true };
  t.match(baseNode(fileOf(elfProgram('aarch64'), official)), expected);
});

t.test('what cannot be a base is refused', async (t) => {
  t.throws(() => baseNode(fileOf('#!/bin/sh\n')), /is no Linux program/);
  t.throws(() => baseNode(fileOf(elfProgram('x86_64'), 'libnode.so.127')), /no self-contained Node/);
});

t.test('a foreign Node needs a native one of its own version', async (t) => {
  const node = fileOf(elfProgram(process.arch === 'x64' ? 'aarch64' : 'x86_64'), official);
  await t.rejects(build({ node }, `${scratchFolder()}/out`), /only Node 99\.1\.2 .* --native-node/);
});

t.test('a Node is maintained up to its last day', async (t) => {
  t.doesNotThrow(() => requireMaintained('24.1.0', new Date('2028-04-30T23:59:59Z')));
  t.throws(() => requireMaintained('24.1.0', new Date('2028-05-01')), /24\.1\.0 reached its end of life on 2028-04-30/);
  t.throws(() => requireMaintained('25.9.0', new Date('2026-06-02')), /end of life/, 'a newer major can end sooner');
  t.throws(() => requireMaintained('99.1.2', new Date('2026-01-01')), /Node 99 has no end-of-life date/);
});

t.test(
  'the release refuses a Node past its end of life before it writes anything, unless told otherwise',
  async (t) => {
    const foreign = elfProgram(process.arch === 'x64' ? 'aarch64' : 'x86_64');
    const folder = scratchFolder();
    const args = ['--node', fileOf(foreign, official.replace('99.1.2', '21.7.3')), '--output', folder];
    const release = (...more) =>
      execa(process.execPath, ['--import', 'tsx', 'scripts/release.ts', ...args, ...more], {
        env: { NODE_OPTIONS: '' },
        reject: false,
      });
    t.match(await release(), { exitCode: 1, stderr: /end of life on 2024-06-01.* --allow-end-of-life/ });
    t.same(readdirSync(folder), []);
    // The stand-in cannot be built on, so the next refusal shows that this one was passed.
    t.match((await release('--allow-end-of-life')).stderr, /--native-node|install the packages dpkg and rpm/);
  },
);
