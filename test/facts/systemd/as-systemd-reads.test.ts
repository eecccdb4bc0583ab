import t from 'tap';
import { parseEnvFile } from '../../../src/facts/syntax/env-file.ts';
import { expandCommand, parseExec } from '../../../src/facts/systemd/command.ts';
import { serviceNamed } from '../../../src/facts/systemd/service.ts';
import { factOf } from '../../support/inspect.ts';

// The corners in which test/lab/readers/systemd.test.ts met systemd 252.

function parse(value) {
  const source = { path: '/unit' };
  return parseExec({ section: 'Service', key: 'ExecStart', value, source, lines: [source] }, 'a.service');
}
const argv = (value) => parse(value).commands.map((one) => expandCommand(one, new Map()).map((word) => word.value));

t.test('only a bare semicolon separates commands', async (t) => {
  t.same(argv('/a ";" \\; "\\;" ; /b'), [['/a', ';', ';', '\\;'], ['/b']]);
  t.same(argv('/a "x ; y" ";"'), [['/a', 'x ; y', ';']]);
  t.same(argv('/a ; ; /b'), [['/a'], ['/b']]);
});

t.test('a prefix counts once', async (t) => {
  t.same(argv('--a'), [['-a']]);
  t.same(argv('+!a'), [['!a']]);
  t.same(argv('!!-a'), [['a']]);
});

t.test('@ takes the first argument that is left after expansion, and needs one', async (t) => {
  t.same(argv('@/a $UNSET name x'), [['/a', 'x']]);
  t.match(parse('@/a').error, 'no name');
});

t.test('a backslash in the name of a program is refused', async (t) => {
  t.match(parse('/a ; \\$x').error, 'backslash');
});

t.test('nothing is expanded after a brace that is never closed', async (t) => {
  t.same(argv('/a "$$x ${A $$B"'), [['/a', '$x ${A $$B']]);
});

t.test('a comment continues after an odd number of backslashes', async (t) => {
  const names = (backslashes) => [
    ...parseEnvFile('/env', `#${'\\'.repeat(backslashes)}\nA=1\n`, true).variables.keys(),
  ];
  t.same([1, 2, 3, 4].map(names), [[], ['A'], [], ['A']]);
});

t.test('in a drop-in, the commands before a bad one on its line still run', async (t) => {
  const files = {
    '/etc/systemd/system/kubelet.service.d/99.conf': '[Service]\nExecStart=\nExecStart=/a ; relative/b\n',
  };
  const service = await factOf(serviceNamed('kubelet.service'), { base: 'kubeadm', files });
  t.match(service, { refusal: undefined, start: { length: 1, 0: { program: { value: '/a' } } } });
});
