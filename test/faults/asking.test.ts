// What the checks make of the answers of the journal, the runtime and systemd.
import { utimesSync } from 'node:fs';
import t from 'tap';
import cni from '../../checks/cni.ts';
import kubeletFlags from '../../checks/kubelet-flags.ts';
import kubeletHealth from '../../checks/kubelet-health.ts';
import registries from '../../checks/registries.ts';
import runtimeHealth from '../../checks/runtime-health.ts';
import swap from '../../checks/swap.ts';
import units from '../../checks/units.ts';
import { reportWithGate } from '../support/inspect.ts';
import { appended, CRI } from '../support/runtimes.ts';
import { flags, KUBEADM, live, runningFor } from '../support/system.ts';
import { writeCase } from '../support/tree.ts';

const LOOPING = {
  ActiveState: 'activating',
  SubState: 'auto-restart',
  Result: 'exit-code',
  ExecMainStatus: 1,
  NRestarts: 7,
};
const SERVING = { 'containerd.service': runningFor(900) };
const SERVES = { 'runtime-api': () => ({ outcome: 'serves', api: 'v1', version: '1.7.20' }) };

async function judged(checks, states, probes, files = {}, base = KUBEADM) {
  const tree = await writeCase({
    base,
    files: { '/run/systemd/system': { dir: true }, ...files },
    ...live(states, probes),
  });
  const { checks: results, gate } = await reportWithGate(checks, tree);
  const problems = results.flatMap(({ findings }) => findings).filter(({ status }) => /fail|warn/.test(status));
  return Object.assign(problems, { holds: gate.wouldHold });
}
const logged = (cause, effect, more) => ({ cause, effect, status: 'fail', summary: cause, text: 'why', ...more });
const said = (causes = [], at = Date.now() + 60_000) => ({ 'unit-journal': () => ({ causes, fatal: 'why', at }) });
const only = (finding, holds = false) => ({ length: 1, 0: finding, holds });

t.test('a kubelet that loops', async (t) => {
  const looping = (checks, probes, files, state) =>
    judged([...checks, kubeletHealth], { 'kubelet.service': { ...LOOPING, ...state }, ...SERVING }, probes, files);
  t.match(await looping([], said()), only({ status: 'fail', basis: 'seen', message: /It said: why/ }));
  t.match(await looping([], said([], 1)), only({ status: 'warn', message: /has changed/ }));
  t.match(await looping([], {}), only({ status: 'warn' }), 'without a journal');

  const beforeIt = { ExecMainStatus: 0, NRestarts: 0 };
  const complains = { 'unit-journal': () => ({ causes: [], error: 'no volume' }) };
  t.match(await looping([], complains, {}, beforeIt), only({ status: 'warn', observed: 'no volume' }));
  t.match(
    await looping([], complains, {}, { ...beforeIt, NRestarts: 3 }),
    only({ status: 'fail', message: /no volume/ }),
  );

  const badFlag = flags('--network-plugin=cni');
  const [{ cause }] = await judged([kubeletFlags], {}, {}, badFlag);
  t.match(
    await looping([kubeletFlags], said([logged(cause, 'kubelet')]), badFlag),
    only({ basis: 'both', cause }, true),
  );
  t.match(await looping([swap], said([logged('swap-on', 'kubelet')])), only({ status: 'warn', message: /gone/ }));

  const noRuntime = said([logged('runtime-unreachable', 'kubelet')]);
  t.match(await looping([], noRuntime, {}, { NRestarts: 0 }), only({ status: 'warn' }), 'at boot');
  t.match(await looping([], { ...noRuntime, ...SERVES }), only({ status: 'warn', message: /come to answer/ }));
});

t.test('a config that is written while the agent looks may have mended the kubelet', async (t) => {
  const statusIfWrittenIn = async (seconds) => {
    const tree = await writeCase({
      base: KUBEADM,
      files: { '/run/systemd/system': { dir: true } },
      ...live({ 'kubelet.service': LOOPING, ...SERVING }, said()),
    });
    const time = Date.now() / 1000 + seconds;
    utimesSync(`${tree.root}/var/lib/kubelet/config.yaml`, time, time);
    return (await reportWithGate([kubeletHealth], tree)).checks[0].status;
  };
  t.equal(await statusIfWrittenIn(90), 'warn');
  t.equal(await statusIfWrittenIn(86_400), 'fail', 'a time far ahead is that of a wrong clock');
});

t.test('a runtime that loops', async (t) => {
  const looping = (probes) => judged([runtimeHealth], { 'containerd.service': LOOPING }, probes);
  t.match(await looping(said()), only({ status: 'fail', message: /It said: why/ }));
  t.match(await looping(said([], 1)), only({ status: 'warn', commands: [/reset-failed|restart/] }));
});

t.test('what a running kubelet keeps logging', async (t) => {
  const running = (lastedMs, agoMs) =>
    judged(
      [kubeletHealth],
      { 'kubelet.service': runningFor(600) },
      {
        healthz: () => ({ status: 200, failing: [] }),
        'unit-journal': () => ({ causes: [logged('cni-agent-down', 'pods', { lastedMs, at: Date.now() - agoMs })] }),
      },
    );
  t.match(await running(300_000, 0), only({ status: 'fail', cause: 'cni-agent-down' }));
  t.match(await running(20_000, 0), only({ status: 'warn' }));
  t.match(await running(300_000, 200_000), { length: 0 });
});

t.test('a unit that the kubelet waits for', async (t) => {
  const blocker = { unit: 'a.service', state: 'starting', through: [], files: [], sinceMs: 1, timesOut: false };
  const waiting = (more, journal = {}) =>
    judged(
      [units],
      {},
      { 'unit-blockers': () => [{ ...blocker, ...more }], 'unit-journal': () => ({ causes: [], ...journal }) },
    );
  t.match(await waiting({ waitedMs: 5000 }), { length: 0 });
  t.match(await waiting({ waitedMs: 100_000 }), only({ status: 'fail', cause: 'required-unit-hangs' }));
  t.match(await waiting({ waitedMs: 100_000, timesOut: true }), only({ status: 'warn' }));
  t.match(await waiting({ waitedMs: 100_000 }, { lastLine: '40%', at: Date.now() }), only({ status: 'warn' }));
  t.match(await waiting({ waitedMs: 9e6, unit: 'machine-config-daemon-firstboot.service' }), { length: 0 });
  t.match(await waiting({ state: 'failed', required: false }), only({ status: 'warn' }));
});

t.test('the pause image', async (t) => {
  const dead = { step: 'connect', trouble: 'ECONNREFUSED' };
  const lacking = (answer, files, base) => {
    const status = () => ({ sandboxImage: 'registry.k8s.io/pause:3.9' });
    const probes = {
      'runtime-status': status,
      'stored-image': () => ({ stored: false, others: [] }),
      'registry-answer': answer,
    };
    return judged([registries], { ...SERVING, 'crio.service': runningFor(900) }, { ...SERVES, ...probes }, files, base);
  };
  const mirrorAlone = ({ host }) => (host === 'mirror.test' ? { step: 'request', status: 200 } : dead);
  t.match(await lacking(mirrorAlone), only({ status: 'fail', message: /registry\.k8s\.io:443 refuses/ }));
  for (const [files, base] of [
    [appended(`[${CRI}.registry.mirrors."registry.k8s.io"]`, 'endpoint = ["https://mirror.test"]')],
    [
      {
        ...appended(`[${CRI}.registry]`, 'config_path = "/etc/containerd/certs.d"'),
        '/etc/containerd/certs.d/_default/hosts.toml': '[host."https://mirror.test"]\n',
      },
    ],
    [
      {
        '/etc/containers/registries.conf.d/9.conf':
          '[[registry]]\nlocation = "registry.k8s.io"\n[[registry.mirror]]\nlocation = "mirror.test/k8s"\n',
      },
      'kubeadm-crio',
    ],
  ]) {
    t.match(await lacking(mirrorAlone, files, base), { length: 0 });
    t.match(await lacking(() => dead, files, base), only({ message: /mirror\.test:443 refuses/ }));
  }
});

t.test('the pod network', async (t) => {
  const network = (subnet) => ({
    '/etc/cni/net.d/05-a.conf': JSON.stringify({
      cniVersion: '0.3.1',
      name: 'a',
      type: 'bridge',
      isGateway: true,
      ipam: { type: 'host-local', subnet },
    }),
  });
  const leases = (...hosts) =>
    Object.fromEntries(hosts.map((host) => [`/var/lib/cni/networks/a/10.9.0.${host}`, 'id']));
  const leased = (files, stale) =>
    judged([cni], SERVING, { ...SERVES, 'stale-leases': () => stale }, { ...network('10.9.0.0/29'), ...files });
  t.match(await leased(leases(2, 3, 4, 5), []), { length: 0 });
  t.match(await leased(leases(2, 3, 4, 5, 6), []), only({ status: 'warn', cause: 'pod-addresses-exhausted' }));
  t.match(
    await leased(leases(2, 3, 4, 5, 6), ['10.9.0.3']),
    only({ status: 'fail', commands: ['rm -f /var/lib/cni/networks/a/10.9.0.3'] }),
  );

  const without = (seconds) =>
    judged(
      [cni],
      { ...SERVING, 'kubelet.service': runningFor(seconds) },
      { ...SERVES, 'runtime-status': () => ({ networkTrouble: 'none found' }) },
      { '/etc/cni/net.d': null },
    );
  t.match(await without(20), { length: 0 });
  t.match(await without(100), only({ status: 'warn', cause: 'cni-config-missing' }));
  t.match(await without(900), only({ status: 'fail', observed: 'none found' }));
});
