import t from 'tap';
import { builtInChecks } from '../../../checks/index.ts';
import { kubeletUnit } from '../../../src/facts/launch/kubelet-unit.ts';
import { exitStatus } from '../../../src/model/report.ts';
import { factOf, reportOn } from '../../support/inspect.ts';

const base = 'kubeadm-containerd-2.1';
const WANTS = '/etc/systemd/system/multi-user.target.wants';
const notEnabled = { [`${WANTS}/kubelet.service`]: null };
const noUnit = {
  ...notEnabled,
  '/usr/lib/systemd/system/kubelet.service': null,
  '/usr/lib/systemd/system/kubelet.service.d': null,
};
const service = (name, command, instance = name) => ({
  [`/etc/systemd/system/${name}`]: `[Service]\nExecStart=${command}\n`,
  [`${WANTS}/${instance}`]: { link: `../${name}` },
});
const script = (text) => ({ '/opt/start': { text: `#!/bin/sh\n${text}\n`, mode: '0755' } });

const units = {
  'a script': [
    'node.service',
    { ...noUnit, ...service('node.service', '/opt/start'), ...script('exec kubelet --v=2') },
  ],
  'a script that chooses': [
    'node.service',
    { ...noUnit, ...service('node.service', '/opt/start'), ...script('if ping gw; then exec kubelet; fi') },
  ],
  'an instance of a template': [
    'kubelet@a.service',
    { ...noUnit, ...service('kubelet@.service', '/usr/bin/kubelet', 'kubelet@a.service') },
  ],
  'an enabled unit beside the packaged one': [
    'node.service',
    { ...notEnabled, ...service('node.service', '/usr/bin/kubelet') },
  ],
  'the usual unit, where that is enabled': ['kubelet.service', service('node.service', '/usr/bin/kubelet')],
  'no unit that only restarts it': [
    'kubelet.service',
    {
      ...notEnabled,
      ...service('watch.service', '/opt/start'),
      ...script('kubelet --version\nsystemctl restart kubelet'),
    },
  ],
};
for (const [name, [unit, files]] of Object.entries(units))
  t.test(`the kubelet's unit: ${name}`, async (t) => t.equal(await factOf(kubeletUnit, { base, files }), unit));

const unmodelled = {
  k3s: service('k3s-agent.service', '/usr/local/bin/k3s agent'),
  rke2: service('rke2-agent.service', '/usr/local/bin/rke2 agent'),
  k0s: service('k0sworker.service', '/usr/local/bin/k0s worker'),
  microshift: service('microshift.service', 'microshift run'),
  rke1: { '/etc/kubernetes/ssl/kubecfg-kube-node.yaml': '' },
  container: service('node.service', '/usr/bin/podman run --name kubelet registry.example.test/kubelet:v1.34.1'),
};
for (const [layout, files] of Object.entries(unmodelled)) {
  t.test(`${layout} is named, and its verdict is unknown`, async (t) => {
    const report = await reportOn(builtInChecks, { base: 'linux', files });
    const result = (id) => report.checks.find((check) => check.id === id);
    t.match(report, { verdict: 'unknown', host: { layout, stage: 'unmodelled' } });
    t.equal(exitStatus(report), 0);
    t.match(result('units').summary, 'does not model');
    t.equal(result('resolv-conf').status, 'pass');
  });
}

t.test("an unmodelled node's resolver and clock are judged, and never fail it", async (t) => {
  const report = await reportOn(builtInChecks, {
    base: 'linux',
    files: { ...unmodelled.k3s, '/etc/resolv.conf': '# none\n', '/run/systemd/system': { dir: true } },
    probes: { program: () => ({ exitCode: 0, stdout: 'System clock synchronized: no', stderr: '' }) },
  });
  const causes = report.checks.flatMap(({ findings }) => findings.flatMap(({ cause }) => cause ?? []));
  t.same(causes.sort(), ['clock-not-synchronised', 'resolv-conf-empty']);
  t.equal(exitStatus(report), 0);
});

t.test('a container that only mounts the directory of a kubelet is none', async (t) => {
  const files = service('backup.service', '/usr/bin/podman run -v /var/lib/kubelet:/var/lib/kubelet restic');
  t.equal((await reportOn(builtInChecks, { base: 'linux', files })).host.layout, 'none');
});
