import { defineCheck, orElse } from '../src/facts/check.ts';
import { remountsFirst } from '../src/facts/launch/preparations.ts';
import { type BootArguments, bootArguments } from '../src/facts/node/boot-arguments.ts';
import { forStage, type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { CGROUP_ROOT, type CgroupLayout, cgroupLayout, ROOT_CONTROLLERS } from '../src/facts/system/cgroups.ts';
import type { Evidence } from '../src/model/evidence.ts';
import { type Finding, fail, pass, unknown, warn } from '../src/model/finding.ts';
import { listed } from '../src/model/text.ts';
import { atLeast } from '../src/model/version.ts';

interface Facts {
  node: ThisNode;
  cgroups: CgroupLayout;
  boot: BootArguments;
}

export default defineCheck({
  id: 'cgroups',
  title: 'the host has a cgroup version and the controllers that this kubelet needs',
  needs: { node: thisNode, cgroups: cgroupLayout, boot: bootArguments },
  judge(facts) {
    const { node, cgroups } = facts;
    const findings = [...(cgroups.version === 1 ? refusedV1(facts) : refusedV2(facts)), ...missingControllers(facts)];
    const controllers = listed(cgroups.controllers) || 'no controllers, and cgroupsPerQOS is false';
    const fine = pass(`cgroup v${cgroups.version}, with ${controllers}`, { evidence: [cgroups.source] });
    return forStage(node, orElse(findings, fine));
  },
});

function refusedV1({ node: { kubelet }, cgroups, boot }: Facts): Finding[] {
  const refusing = [
    { key: 'failCgroupV1', refuses: true },
    { key: 'singleProcessOOMKill', refuses: false },
  ].filter(({ key, refuses }) => kubelet.get(key).value === refuses);
  if (refusing.length === 0 && !kubelet.version && !kubelet.get('failCgroupV1').source) {
    return [unknown('from 1.35 the kubelet refuses cgroup v1, and its version is not known: give it with --assume')];
  }
  return refusing.map(({ key, refuses }) => {
    const { source } = kubelet.get(key);
    const remedy = kubelet.howToSet(key, !refuses);
    return fail({
      effect: 'kubelet',
      summary: `the host uses cgroup v1, which ${key}: ${refuses} refuses`,
      message: `The kubelet will exit at start, because this host uses cgroup v1 and ${key} is ${refuses}${source ? '' : ', as it is by default from 1.35'}.`,
      evidence: [source, cgroups.source, ...boot.cgroups],
      fix: `${remedy.fix} Or move to cgroup v2: set systemd.unified_cgroup_hierarchy=1 ${boot.where}, and reboot.`,
      commands: remedy.commands,
    });
  });
}

function refusedV2({ node: { kubelet }, cgroups, boot }: Facts): Finding[] {
  if (kubelet.version && !atLeast(kubelet.version, '1.19')) {
    return [
      fail({
        effect: 'kubelet',
        summary: 'the host uses cgroup v2, which this kubelet does not know',
        message: `Kubelet ${kubelet.version.text} will exit at start, because this host uses cgroup v2, which needs 1.19 or later.`,
        evidence: [cgroups.source, ...boot.cgroups],
        fix: `Upgrade the kubelet. Or set systemd.unified_cgroup_hierarchy=0 ${boot.where}, and reboot.`,
      }),
    ];
  }
  if (!cgroups.readOnly || !kubelet.get('cgroupsPerQOS').value || remountsFirst(kubelet.launch, CGROUP_ROOT)) return [];
  return [
    fail({
      effect: 'kubelet',
      summary: '/sys/fs/cgroup is read-only',
      message: 'The kubelet will exit at start, because it cannot make the kubepods cgroup on a read-only mount.',
      evidence: [cgroups.source],
      fix: 'Mount /sys/fs/cgroup read-write. In a container, its manager must allow that (for LXC, lxc.mount.auto = cgroup:rw).',
      commands: ['mount -o remount,rw /sys/fs/cgroup'],
    }),
  ];
}

/** Without a `required` controller the node cannot work. Without a `wanted` one, only some limits cannot be set. */
function demands({ node: { kubelet }, cgroups }: Facts): { required: string[]; wanted: string[] } {
  const perQos = kubelet.get<boolean>('cgroupsPerQOS').value;
  if (cgroups.version === 2) {
    return perQos ? { required: ['cpu', 'memory'], wanted: ['cpuset', 'pids'] } : { required: [], wanted: [] };
  }
  const limitsPids = ['SupportPodPidsLimit', 'SupportNodePidsLimit'].some(
    (gate) => kubelet.gate(gate)?.value !== false,
  );
  const needsPids = perQos && limitsPids && kubelet.version && !atLeast(kubelet.version, '1.22');
  const required = ['cpu', 'cpuacct', 'cpuset', 'memory', ...(needsPids ? ['pids'] : [])];
  return { required, wanted: perQos && limitsPids ? ['pids'] : [] };
}

function missingControllers(facts: Facts): Finding[] {
  const { cgroups, boot } = facts;
  if (!cgroups.controllersKnown) return [unknown(`the controllers of cgroup v${cgroups.version} were not captured`)];
  const { required, wanted } = demands(facts);
  const missing = [...new Set([...required, ...wanted])].filter((name) => !cgroups.controllers.includes(name));
  if (missing.length === 0) return [];

  const disabling = boot.cgroups.filter(({ text = '' }) => {
    const [key, names = ''] = text.split('=');
    return (
      ['cgroup_disable', 'cgroup_no_v1'].includes(key ?? '') &&
      [...missing, 'all'].some((name) => names.split(',').includes(name))
    );
  });
  const offered =
    cgroups.version === 2 ? { path: ROOT_CONTROLLERS, text: cgroups.controllers.join(' ') } : cgroups.source;
  const lack = `cgroup v${cgroups.version} lacks the ${listed(missing)} controller${missing.length > 1 ? 's' : ''}`;
  const problem = {
    summary: lack,
    evidence: [...disabling, offered],
    fix: controllerAdvice(missing, disabling, facts),
  };
  if (!missing.some((name) => required.includes(name))) {
    return [warn({ ...problem, message: `Containers that need such limits will not start, because ${lack}.` })];
  }
  // On v2 the kubelet does not check the root's controllers, and it is the runtime that fails to apply the limits.
  if (cgroups.version === 2) {
    const message = `The runtime cannot start the containers of pods, because ${lack}.`;
    return [fail({ ...problem, effect: 'pods', message })];
  }
  return [fail({ ...problem, effect: 'kubelet', message: `The kubelet will exit at start, because ${lack}.` })];
}

/** Only some kernels know cgroup_enable=, and only for memory. A Raspberry Pi's firmware adds the cgroup_disable= itself. */
function controllerAdvice(missing: string[], disabling: Evidence[], { cgroups, boot }: Facts): string {
  const { where } = boot;
  if (missing.includes('memory') && where.endsWith('cmdline.txt'))
    return `Add cgroup_enable=memory at the end of the one line ${where}, and reboot.`;
  if (disabling.length > 0) return `Remove ${listed(disabling.map(({ text = '' }) => text))} ${where}, and reboot.`;
  const orEnable = missing.includes('memory')
    ? ` If it shows memory as not enabled, add cgroup_enable=memory ${where}, and reboot.`
    : '';
  const orMount =
    cgroups.version === 1
      ? `Otherwise mount it below ${CGROUP_ROOT}`
      : 'Otherwise see that no cgroup v1 mount holds it';
  return `If /proc/cgroups does not list ${listed(missing, 'or')}, boot a kernel that was built with it.${orEnable} ${orMount}, or in a container have its manager delegate it.`;
}
