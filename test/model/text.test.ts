import { isIP as nodeIsIP } from 'node:net';
import { execa } from 'execa';
import fc from 'fast-check';
import t from 'tap';
import { isIP } from '../../src/model/address.ts';
import { parseDuration } from '../../src/model/duration.ts';
import { likelyMeant, printable, shellQuote } from '../../src/model/text.ts';
import { atLeast, parseVersion } from '../../src/model/version.ts';

t.test('a real shell reads back each quoted word', async (t) => {
  const words = fc.sample(fc.string({ unit: fc.constantFrom(...'a \'"$`\\;&|*~#\n!(){}<>é') }), {
    seed: 1,
    numRuns: 200,
  });
  const { stdout } = await execa('sh', ['-c', `printf '%s\\0' ${words.map(shellQuote).join(' ')}`]);
  t.same(stdout.split('\0').slice(0, -1), words);
});

t.test('tells addresses as Node does', async (t) => {
  const parts = fc.array(fc.constantFrom('0', '1', '01', '99', '255', '256', '', 'a', '::1'), {
    minLength: 3,
    maxLength: 5,
  });
  const texts = fc.sample(parts, { seed: 6, numRuns: 2000 }).map((some) => some.join('.'));
  t.same(texts.map(isIP), texts.map(nodeIsIP));
});

t.equal(printable('a\x1b[2J\r\n\u202eb\u009bé'), 'a\\x1b[2J\\r\\n\\u202eb\\x9bé');
t.equal(likelyMeant('cgroupdrivr', ['maxPods', 'cgroupDriver']), 'cgroupDriver');
t.equal(likelyMeant('zebra', ['maxPods', 'cgroupDriver']), undefined);

const durations = {
  '500ms': 500,
  30: 30_000,
  '1m30s': 90_000,
  '1.5 h': 5_400_000,
  '25h': undefined,
  soon: undefined,
  '-1s': undefined,
};
for (const [text, ms] of Object.entries(durations)) t.equal(parseDuration(text), ms, text);

t.equal(parseVersion('containerd github.com/containerd/containerd/v2 v2.1.4 75cb2b7').text, '2.1.4');
t.equal(parseVersion('Docker version 18.09.7, build 2d0083d').minor, 9);
t.ok(atLeast(parseVersion('v1.30.0+k3s1'), '1.9'));
t.notOk(atLeast(parseVersion('0.3.9'), '0.3.17'));
