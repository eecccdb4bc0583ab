import { execa } from 'execa';
import fc from 'fast-check';
import t from 'tap';
import { kubeletLaunch } from '../../../src/facts/kubelet/launch.ts';
import { makesFolderFirst, removesFirst, runsFirst, writesFirst } from '../../../src/facts/launch/preparations.ts';
import { Budget } from '../../../src/facts/shell/budget.ts';
import { readScript } from '../../../src/facts/shell/script.ts';
import { shown } from '../../../src/facts/syntax/argument.ts';
import { CannotLook } from '../../../src/model/errors.ts';
import { factOf } from '../../support/inspect.ts';

const DROP_IN = '/etc/systemd/system/kubelet.service.d/20-site.conf';
const WRAPPER = '/usr/local/bin/kubelet.sh';
const launched = (service, files = {}) =>
  factOf(kubeletLaunch, {
    base: 'kubeadm-containerd-1.7',
    files: { [DROP_IN]: `[Service]\nExecStart=\n${service}\n`, ...files },
  });
const behind = (script, files = {}) =>
  launched(`Environment=LEVEL=4\nExecStart=${WRAPPER} --given`, {
    [WRAPPER]: { text: `#!/bin/bash\n${script}\n`, mode: '0755' },
    ...files,
  });
const argsOf = async (launch) => (await launch).args.map(({ value }) => shown(value));

const followed = {
  'exec with the arguments passed on': ['exec /usr/bin/kubelet "$@" --v="$LEVEL"', ['--given', '--v=4']],
  'a plain name on the PATH': ['kubelet --a', ['--a']],
  'variables, split or not': ['A="--x --y"\nB=\'--z=1 2\'\nexec kubelet $A "$B" $UNSET', ['--x', '--y', '--z=1 2']],
  defaults: ['exec kubelet --v=${OTHER:-2} --w=${LEVEL:-2}', ['--v=2', '--w=4']],
  'an array': ['ARGS=(--a "--b=c d")\nARGS+=(--e)\nexec kubelet "${ARGS[@]}"', ['--a', '--b=c d', '--e']],
  'a function': ['main() { exec kubelet "$@"; }\nmain --inner', ['--inner']],
  'a test of a file': [
    'if [ -f /etc/hosts ]; then A=--yes; else A=--no; fi\n[[ -e /nowhere ]] && A=--wrong\nexec kubelet $A',
    ['--yes'],
  ],
  'a case': ['case $1 in --other) A=--no;; --giv*) A=--yes;; esac\nexec kubelet $A', ['--yes']],
  'a value that is only known at run time': ['exec kubelet --node-ip=$(hostname -i)', ['--node-ip=<set at run time>']],
  'a pass-through program': ['exec /usr/bin/env A=1 kubelet --a', ['--a']],
  'a look at the version first': ['kubelet --version\nexec kubelet --a', ['--a']],
  'a wait for the network': ['until ping -c1 gw; do sleep 1; done\nexec kubelet --a', ['--a']],
};
for (const [name, [script, args]] of Object.entries(followed)) {
  t.test(`follows ${name}`, async (t) => t.same(await argsOf(behind(script)), args));
}

const unfollowed = {
  'flags that a command prints': 'exec kubelet $(cat /etc/flags)',
  'flags that depend on a command': 'if grep -q x /etc/y; then A=--x; fi\nexec kubelet $A',
  'a choice of command lines': 'if grep -q x /etc/y; then exec kubelet --a; fi\nexec kubelet --b',
  'a container': 'exec /usr/bin/ctr run registry.example.test/kubelet kubelet',
  'endless recursion': 'f() { f; f; }\nf',
  'a script that runs itself': `${WRAPPER}\n${WRAPPER}\n${WRAPPER}`,
  'a value that doubles': `A=aaaaaaaa\n${'A=$A$A\n'.repeat(60)}exec kubelet $A`,
};
for (const [name, script] of Object.entries(unfollowed)) {
  t.test(`does not guess at ${name}`, (t) => t.rejects(behind(script), new CannotLook()));
}

t.test('gives each argument the line that it comes from', async (t) => {
  const files = { '/etc/site.env': '# flags\nFLAGS="--a \\\n  --b"\n' };
  const { args } = await behind('. /etc/site.env\nexec kubelet $FLAGS \\\n  --c "$@"', files);
  t.same(
    args.map(({ value, source }) => `${value} ${source.path}:${source.line}`),
    ['--a /etc/site.env:2', '--b /etc/site.env:3', `--c ${WRAPPER}:4`, `--given ${DROP_IN}:4`],
  );
});

t.test('follows sh -c, and takes the PATH that a wrapper exports', async (t) => {
  t.same(await argsOf(launched('ExecStart=/bin/sh -c "exec kubelet --a $$KUBELET_CONFIG_ARGS"')), [
    '--a',
    '--config=/var/lib/kubelet/config.yaml',
  ]);
  t.match((await behind('export PATH=/opt/x:$PATH\nexec kubelet')).path, {
    value: ['/opt/x', '/usr/local/sbin'],
    source: { line: 2 },
  });
});

t.test('knows what the unit mends first', async (t) => {
  const launch = await launched(
    'ExecStartPre=/bin/sh -c "swapoff -a; rm -f /var/lib/kubelet/*_state; mkdir -p /sys/fs/cgroup/a/b; echo x > /etc/made"\nExecStart=/usr/bin/kubelet',
  );
  t.ok(runsFirst(launch, 'swapoff'));
  t.ok(removesFirst(launch, '/var/lib/kubelet/cpu_manager_state'));
  t.notOk(removesFirst(launch, '/var/lib/kubelet/config.yaml'));
  t.ok(makesFolderFirst(launch, '/sys/fs/cgroup/a'));
  t.ok(writesFirst(launch, '/etc/made'));
  t.notOk(writesFirst(launch, '/etc/other'));
});

t.test('expands generated words as bash does', async (t) => {
  const piece = fc.constantFrom(
    'a',
    '--x=',
    '$A',
    '${B}',
    '"$A"',
    '"$E"',
    '$E',
    "'q r'",
    '"s t"',
    '\\ ',
    '"$@"',
    '$@',
    '$1',
    '${E:-d e}',
    '"${U-f}"',
    '${A:+g}',
    '""',
  );
  const lines = fc.sample(fc.array(fc.array(piece, { minLength: 1, maxLength: 3 }), { maxLength: 4 }), {
    seed: 7,
    numRuns: 200,
  });
  const text = `A=' one two '\nB=three\nE=\n${lines.map((words) => `show ${words.map((word) => word.join('')).join(' ')}`).join('\n')}\n`;
  const parameters = ['p 1', 'p2'];
  const real = await execa('bash', [
    '-c',
    `show() { for w; do printf '[%s]' "$w"; done; echo .; }\n${text}`,
    'sh',
    ...parameters,
  ]);
  const ours = [];
  const call = ({ command }) =>
    !ours.push(
      `${command
        .slice(1)
        .map(({ value }) => `[${value}]`)
        .join('')}.`,
    );
  const origin = { path: '/s' };
  readScript(
    {
      text,
      origin,
      parameters: parameters.map((value) => ({ value, source: origin })),
      environment: new Map(),
      folder: '/',
    },
    { call, budget: new Budget() },
  );
  t.same(ours, real.stdout.split('\n'));
});
