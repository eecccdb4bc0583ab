import t from 'tap';
import { programFinder } from '../../../src/facts/programs/finder.ts';
import { versionOf } from '../../../src/facts/programs/version.ts';
import { factOf } from '../../support/inspect.ts';

const PATH = '/usr/local/sbin/runc';

function asked(file) {
  const ran = [];
  const program = (question) => {
    ran.push([question.program, ...question.args]);
    return { exitCode: 0, stdout: 'runc version 1.1.12', stderr: '' };
  };
  const fact = async (context) => versionOf(context, 'runc', (await context.get(programFinder)).find(PATH));
  return {
    ran,
    version: factOf(fact, {
      base: 'linux',
      files: { [PATH]: file, '/bin/site-sh': { program: 'x86_64' } },
      probes: { program },
    }),
  };
}

t.test('a compiled program is asked for its version', async (t) => {
  const { ran, version } = asked({ program: 'x86_64' });
  t.match(await version, { text: '1.1.12' });
  t.same(ran[0], [PATH, '--version']);
});

t.test('a script, which could do anything, is never run', async (t) => {
  const { ran, version } = asked({ text: '#!/bin/site-sh\n', mode: '0755' });
  await t.rejects(version, { message: /is not known/ });
  t.same(ran, []);
});
