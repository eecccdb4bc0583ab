import t from 'tap';
import { kubeletSettings, loadableSettings } from '../../../src/facts/kubelet/settings.ts';
import { FIELDS } from '../../../src/facts/kubelet/tables/fields.ts';
import { FLAGS } from '../../../src/facts/kubelet/tables/flags.ts';
import { GATE_DEPENDENCIES } from '../../../src/facts/kubelet/tables/gate-dependencies.ts';
import { GATES } from '../../../src/facts/kubelet/tables/gates.ts';

import { factOf } from '../../support/inspect.ts';
import { CONFIG, EXTRA_ARGS, HEADER, NOT_JOINED, node } from '../../support/kubelet.ts';

const settingsOf = (spec) => factOf(kubeletSettings, node(spec));

t.test('defaults, config, drop-ins and flags win in that order, each with its line', async (t) => {
  const { get } = await settingsOf({
    config: 'maxPods: 1\nport: 1\npodsPerCore: 1\nfailSwapOn: no',
    args: '--config-dir=/etc/k.d --pods_per_core=3 --pods-per-core 4',
    files: {
      '/etc/k.d/10.conf': `${HEADER}port: 2\npodsPerCore: 2\n`,
      '/etc/k.d/20/a.conf': `${HEADER}port: 3\nfailSwapOn: null\n`,
      '/etc/k.d/30.yaml': `${HEADER}port: 4\n`,
    },
  });
  t.match(get('healthzBindAddress'), { value: '127.0.0.1', source: { path: CONFIG, line: 16 } });
  t.match(get('maxPods'), { value: 1, source: { path: CONFIG, text: 'maxPods: 1' } });
  t.match(get('port'), { value: 3, source: { path: '/etc/k.d/20/a.conf', line: 3 } });
  t.match(get('podsPerCore'), { name: '--pods-per-core', value: 4, source: { path: EXTRA_ARGS, line: 1 } });
  t.strictSame(get('failSwapOn'), { name: 'failSwapOn', value: true });
});

t.test('a map flag replaces the map of the config, but gates merge', async (t) => {
  const { get, gate } = await settingsOf({
    config: 'kubeReserved: {cpu: 1m}\nfeatureGates: {MemoryQoS: true, EventedPLEG: true}',
    args: '--kube-reserved=memory=1Mi --kube-reserved=pid=1 --feature-gates=EventedPLEG=false',
  });
  t.strictSame(get('kubeReserved').value, { memory: '1Mi', pid: '1' });
  t.strictSame(
    ['MemoryQoS', 'EventedPLEG', 'NodeSwap', 'TopologyManager'].map((name) => gate(name).value),
    [true, false, true, true],
  );
});

t.test('defaults follow the release, and whether there is a config', async (t) => {
  const valueIn = async (version, key, config) => (await settingsOf({ version, config })).get(key).value;
  t.equal(await valueIn('1.34.0', 'failCgroupV1'), false);
  t.equal(await valueIn('1.35.0', 'failCgroupV1'), true);
  t.equal(await valueIn('1.22.0', 'resolvConf', 'resolvConf: ""'), '/etc/resolv.conf');
  t.equal(await valueIn('1.23.0', 'resolvConf', 'resolvConf: ""'), '');
  t.equal(await valueIn(null, 'port', 'port: 0'), 10_250);
  t.match((await settingsOf({ args: '--config=' })).get('readOnlyPort'), { value: 10_255 });
});

t.test('one eviction threshold drops the default ones, unless they are merged', async (t) => {
  const signals = async (config) => Object.keys((await settingsOf({ config })).get('evictionHard').value);
  t.strictSame(await signals('evictionHard: {pid.available: 5%}'), ['pid.available']);
  t.equal((await signals('evictionHard: {pid.available: 5%}\nmergeDefaultEvictionSettings: true')).length, 5);
});

t.test('a refused value spoils only its own key, and names the check that reports it', async (t) => {
  const { get } = await settingsOf({ config: 'failSwapOn: "false"', args: '--protect-kernel-defaults false' });
  t.throws(() => get('failSwapOn'), { owner: 'kubelet-config' });
  t.throws(() => get('protectKernelDefaults'), { owner: 'kubelet-flags' });
  t.equal(get('cgroupDriver').value, 'systemd');
});

t.test('a config that is broken, not yet written or written at start gives no settings', async (t) => {
  await t.rejects(settingsOf({ config: '[' }), { owner: 'kubelet-config' });
  await t.rejects(factOf(kubeletSettings, NOT_JOINED), /has not joined/);
  t.match(await factOf(loadableSettings, NOT_JOINED), { awaited: CONFIG });
  await t.rejects(
    settingsOf({ service: `ExecStartPre=/bin/cp /etc/k.yaml ${CONFIG}`, files: { [CONFIG]: null } }),
    /only written as the kubelet starts/,
  );
});

t.test('the list of settings leaves out defaults and request headers', async (t) => {
  const keys = (await settingsOf({ config: 'staticPodURLHeader: {X-Key: [hush]}' })).entries().map(([key]) => key);
  t.ok(keys.includes('cgroupDriver'));
  t.notOk(keys.includes('maxPods') || keys.includes('staticPodURLHeader'));
});

t.test('the tables refer only to what they list', async (t) => {
  t.strictSame(
    [...FLAGS.values()].filter(({ key }) => key && !FIELDS.has(key)),
    [],
  );
  t.strictSame(
    GATE_DEPENDENCIES.filter(({ gate, needs }) => !GATES.has(gate) || !GATES.has(needs)),
    [],
  );
});
