import { readFileSync } from 'node:fs';
import t from 'tap';
import { pluginApi } from '../../../src/engine/plugins/api.ts';
import { kubeletSettings } from '../../../src/facts/kubelet/settings.ts';
import { howToSet, replaceWords } from '../../../src/faults/kubelet/edits.ts';
import { editedText } from '../../../src/fix/edit-text.ts';
import { applyCommands } from '../../support/apply-fix.ts';
import { factOf, reportOnTree } from '../../support/inspect.ts';
import { CONFIG, EXTRA_ARGS, KUBELET_CHECKS, node } from '../../support/kubelet.ts';
import { writeCase } from '../../support/tree.ts';

const settingsOf = (spec) => factOf(kubeletSettings, node(spec));

const edits = {
  'a line of the config': [{}, 'cgroupDriver', 'cgroupfs', CONFIG, /^cgroupDriver: cgroupfs$/m],
  'a new key': [{}, 'failSwapOn', false, CONFIG, /^failSwapOn: false$/m],
  'the flag that wins': [
    { args: '--v=2 --cgroup-driver systemd' },
    'cgroupDriver',
    'cgroupfs',
    EXTRA_ARGS,
    /--v=2 --cgroup-driver=cgroupfs$/m,
  ],
  'a flag, before its field existed': [
    { version: '1.26.0', args: '"--v=2"' },
    'containerRuntimeEndpoint',
    'unix:///a',
    undefined,
    /endpoint=unix:\/\/\/a[ "]/,
  ],
};
for (const [name, [spec, key, value, path, edited]] of Object.entries(edits)) {
  t.test(`howToSet changes ${name}`, async (t) => {
    const { text, steps } = howToSet(await settingsOf(spec), key, value);
    const { root } = await writeCase(node(spec));
    t.match(editedText(readFileSync(root + steps[0].path, 'utf8'), steps[0]), edited);
    t.match(text, path ?? steps[0].path);
  });
}

t.test('howToSet has no steps for JSON', async (t) => {
  t.equal(howToSet(await factOf(kubeletSettings, 'kubelet/variant-json-config'), 'maxPods', 5).steps, undefined);
});

t.test('no edit writes text that YAML, systemd or a shell would read as something else', async (t) => {
  const hosts = await Promise.all([settingsOf({ config: 'resolvConf: /a' }), settingsOf({ args: '--resolv-conf=/a' })]);
  const source = { path: EXTRA_ARGS, line: 1, text: 'A=--a=b' };
  for (const [value, isWritten] of [
    ['/b', true],
    ['/$(b)', false],
    ['/%h', false],
    ["/b'", false],
    ['/b#c', false],
  ]) {
    for (const kubelet of hosts) t.equal(Boolean(howToSet(kubelet, 'resolvConf', value).steps), isWritten, value);
    t.equal(Boolean(replaceWords(source, '--a=b', `--a=${value}`)), isWritten, value);
  }
});

t.test('no edit is made without a line number', async (t) => {
  const source = { path: EXTRA_ARGS, text: 'A=--a=b' };
  t.equal(replaceWords(source, '--a=b', ''), undefined);
  t.match(replaceWords({ ...source, line: 3 }, '--a=b', ''), [{ line: 3, was: '--a=b' }, { verb: 'restart' }]);
});

const mendable = {
  'two gates in a list': { args: '--feature-gates=IPv6DualStack=true,NodeSwap=true,CSIMigration=true' },
  'two labels in a list': { args: '--node-labels=kubernetes.io/role=a,team=b,node-role.kubernetes.io/c=' },
  'a flag with one dash': { args: '-max-pods=5' },
  'wrong quotes': { config: 'maxPods: "50"\nfailSwapOn: "false"\nkubeReserved:\n  cpu: 1' },
  "a lock file's directory": { args: '--lock-file=/opt/locks/kubelet' },
  'an alpha --config-dir': { version: '1.29.0', args: '--config-dir=/etc/k.d' },
};
for (const [name, spec] of Object.entries(mendable)) {
  t.test(`the commands mend ${name}`, async (t) => {
    const tree = await writeCase(node(spec));
    const failures = async () =>
      (await reportOnTree(KUBELET_CHECKS, tree)).checks
        .flatMap(({ findings }) => findings)
        .filter(({ status }) => status === 'fail');
    const before = await failures();
    t.not(before.length, 0);
    applyCommands(
      tree.root,
      before.flatMap(({ commands = [] }) => commands),
    );
    t.strictSame(await failures(), []);
  });
}

t.test('plugins get the fix and its commands as strings', async (t) => {
  const kubelet = await factOf(pluginApi.facts.kubeletSettings, node({}));
  t.equal(kubelet.rootDir, '/var/lib/kubelet');
  t.match(kubelet.howToSet('maxPods', 5), {
    fix: /^Set maxPods: 5 .* kubelet-config ConfigMap/,
    commands: [/^printf .*maxPods: 5/, 'systemctl restart kubelet'],
  });
});
