import t from 'tap';
import check from '../../checks/reservations.ts';
import { resultOf } from '../support/inspect.ts';
import { node, UNIT_DROP_IN } from '../support/kubelet.ts';

const judged = (spec) => resultOf(check, node(spec));
const enforcing = (cgroup) =>
  `enforceNodeAllocatable: [pods, kube-reserved]\nkubeReserved: {cpu: 100m}\nkubeReservedCgroup: ${cgroup}`;
const staticMemory = (numaNode, memory) =>
  `memoryManagerPolicy: Static\nsystemReserved: {memory: 1Gi}\nreservedMemory: [{numaNode: ${numaNode}, limits: {memory: ${memory}}}]`;
const STATIC_CPUS = 'cpuManagerPolicy: static\nreservedSystemCPUs: "0"';

const refused = {
  'CPUs that add up to too many': [
    { config: 'kubeReserved: {cpu: "2"}\nsystemReserved: {cpu: 2001m}' },
    /4.001 CPUs.* has 4 CPUs/,
  ],
  'memory that the threshold tips over': [
    { config: 'systemReserved: {memory: 15Gi}\nevictionHard: {memory.available: 10%}' },
    /evictionHard memory is 10%/,
  ],
  'an empty list that --config-dir loses': [
    { args: '--config-dir=/usr/bin', config: 'cgroupsPerQOS: false\nenforceNodeAllocatable: []' },
    /lose an empty list/,
  ],
  'a unit that is none': [{ config: 'kubeReserved: {memory: 1GB}' }, /kubeReserved memory is 1GB/],
  'another resource': [{ args: '--system-reserved=storage=1Gi' }, /name only cpu/],
  'an offline CPU': [{ config: 'reservedSystemCPUs: 2-5' }, /CPU 4-5 is not online/],
  'a list of CPUs beside a cgroup': [
    { config: 'reservedSystemCPUs: "0"\nsystemReservedCgroup: /system.slice' },
    /together with/,
  ],
  'an unknown signal': [{ config: 'evictionHard: {memory.free: 1Gi}' }, /memory.free/],
  'a threshold of zero': [{ config: 'evictionHard: {memory.available: "0"}' }, /above zero/],
  'a soft threshold with no grace period': [{ config: 'evictionSoft: {memory.available: 1Gi}' }, /grace period/],
  'enforcement without QoS cgroups': [{ config: 'cgroupsPerQOS: false' }, /enforceNodeAllocatable/],
  'a policy in the wrong case': [{ config: 'cpuManagerPolicy: Static' }, /none or static/],
  'a static policy with no reserved CPU': [
    { config: 'cpuManagerPolicy: static\nkubeReserved: {memory: 1Gi}' },
    /some CPU/,
  ],
  'an alpha option': [
    { config: `${STATIC_CPUS}\ncpuManagerPolicyOptions: {align-by-socket: "true"}` },
    /CPUManagerPolicyAlphaOptions/,
  ],
  'reservedMemory that forgets the threshold': [{ config: staticMemory(0, '1Gi') }, /add up to/],
  'an absent NUMA node': [
    { config: staticMemory(1, '1124Mi'), files: { '/sys/devices/system/node/online': '0\n' } },
    /NUMA node 1/,
  ],
  'a missing cgroup': [{ config: enforcing('/kube') }, /no \/sys\/fs\/cgroup\/kube.slice/],
  'a service as a reserved cgroup': [
    { config: enforcing('/system.slice/kubelet.service') },
    /reads as \/kubelet.service.slice/,
  ],
  'nine NUMA nodes under a topology policy': [
    { config: 'topologyManagerPolicy: restricted', files: { '/sys/devices/system/node/online': '0-8\n' } },
    /has 9/,
  ],
  'a missing cgroup root': [{ config: 'cgroupRoot: /pods' }, /pods.slice/],
};
for (const [name, [spec, message]] of Object.entries(refused)) {
  t.test(`fails for ${name}`, async (t) => {
    const { findings } = await judged(spec);
    t.match(findings, [{ status: 'fail', effect: 'kubelet', message, fix: String }]);
    t.equal(findings.length, 1);
  });
}

const accepted = {
  'exactly the CPUs that there are': { config: 'kubeReserved: {cpu: 3700m}\nsystemReserved: {cpu: "0.3"}' },
  'a list of CPUs that replaces the amounts': { config: `${STATIC_CPUS}\nkubeReserved: {cpu: "64"}` },
  'thresholds that are switched off': {
    config: 'kubeReserved: {memory: 1Gi}\nevictionHard: {memory.available: 100%, nodefs.available: 0%}',
  },
  'reservedMemory that adds up': { config: staticMemory(0, '1124Mi') },
  'a cgroup that exists': { config: enforcing('/system') },
  'a cgroup that is made first': {
    config: enforcing('/kube.slice'),
    service: 'ExecStartPre=/bin/mkdir -p /sys/fs/cgroup/kube.slice',
  },
  "the kubelet's own slice": { config: enforcing('/kube.slice'), service: 'Slice=kube.slice' },
  'a missing cgroup that is not enforced': { config: 'kubeReservedCgroup: /kube.slice' },
};
for (const [name, spec] of Object.entries(accepted)) {
  t.test(`passes ${name}`, async (t) => t.equal((await judged(spec)).status, 'pass'));
}

t.test('on cgroup v1 a slice lacks the hierarchies that systemd does not manage', async (t) => {
  const config = { append: 'enforceNodeAllocatable: [kube-reserved]\nkubeReservedCgroup: /system.slice\n' };
  const onV1 = (unit) =>
    resultOf(check, {
      base: 'kubespray-docker',
      files: { '/etc/kubernetes/kubelet-config.yaml': config, [UNIT_DROP_IN]: unit },
    });
  const [{ fix }] = (await onV1('')).findings;
  t.match(fix, '/sys/fs/cgroup/cpuset/system.slice');
  t.notMatch(fix, '/memory/');
  t.equal((await onV1(`[Service]\n${/"(ExecStartPre=.*)"/.exec(fix)[1]}\n`)).status, 'pass');
});

t.test('an empty amount names its variable', async (t) => {
  t.match(await resultOf(check, 'okd/system-reserved-value-empty'), {
    status: 'fail',
    findings: [{ fix: /Give SYSTEM_RESERVED_ES \(\/etc\/node-sizing.env/ }],
  });
});

t.test('a reservation on a machine of unknown size is unknown', async (t) => {
  t.equal(
    (await judged({ config: 'kubeReserved: {memory: 1Ti}', files: { '/proc': null, '/sys': null } })).status,
    'unknown',
  );
});

t.test('reserved disk is compared on a live host only', async (t) => {
  const figures = { bytes: { total: 10 * 2 ** 30, free: 2 ** 30 }, inodes: { total: 0, free: 0 } };
  const probes = { 'file-system-figures': (wanted) => wanted.map(() => figures) };
  const reserving = (amount) => `systemReserved: {ephemeral-storage: ${amount}}`;
  t.match(await judged({ config: reserving('9.5Gi'), probes }), {
    status: 'fail',
    findings: [{ observed: '10.5 GiB' }],
  });
  t.equal((await judged({ config: reserving('9Gi'), probes })).status, 'pass');
  t.equal((await judged({ config: reserving('9.5Gi') })).status, 'pass');
});
