import { defineCheck, type Outcome, orElse } from '../src/facts/check.ts';
import { remountsFirst } from '../src/facts/launch/preparations.ts';
import { type ThisNode, thisNode } from '../src/facts/node/this-node.ts';
import { CGROUP_ROOT, type CgroupLayout, cgroupLayout, ROOT_CONTROLLERS } from '../src/facts/system/cgroups.ts';
import { howToSet } from '../src/faults/kubelet/edits.ts';
import { type BootArguments, bootArguments } from '../src/faults/node/boot-arguments.ts';
import { forStage } from '../src/faults/node/stage.ts';
import type { Evidence } from '../src/model/evidence.ts';
import { pass, unknown } from '../src/model/finding.ts';
import { run } from '../src/model/fix.ts';
import type { Problem } from '../src/model/problem.ts';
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
    const problems = [...(cgroups.version === 1 ? refusedV1(facts) : refusedV2(facts)), ...missingControllers(facts)];
    const controllers = listed(cgroups.controllers) || 'no controllers, and cgroupsPerQOS is false';
    const fine = pass(`cgroup v${cgroups.version}, with ${controllers}`, { evidence: [cgroups.source] });
    return forStage(node, orElse(problems, fine));
  },
});

function refusedV1({ node: { kubelet }, cgroups, boot }: Facts): Outcome[] {
  const refusing = [
    { key: 'failCgroupV1', refuses: true },
    { key: 'singleProcessOOMKill', refuses: false },
  ].filter(({ key, refuses }) => kubelet.get(key).value === refuses);
  if (refusing.length === 0 && !kubelet.version && !kubelet.get('failCgroupV1').source) {
    return [unknown('from 1.35 the kubelet refuses cgroup v1, and its version is not known: give it with --assume')];
  }
  return refusing.map(({ key, refuses }) => {
    const { source } = kubelet.get(key);
    return {
      stops: 'kubelet',
      cause: 'cgroup-v1-refused',
      summary: `the host uses cgroup v1, which ${key}: ${refuses} refuses`,
      message: `The kubelet will exit at start, because this host uses cgroup v1 and ${key} is ${refuses}${source ? '' : ', as it is by default from 1.35'}.`,
      evidence: [source, cgroups.source, ...boot.cgroups],
      fix: {
        ...howToSet(kubelet, key, !refuses),
        alternatives: [`Move to cgroup v2: set systemd.unified_cgroup_hierarchy=1 ${boot.where}, and reboot.`],
      },
    };
  });
}

function refusedV2({ node: { kubelet }, cgroups, boot }: Facts): Problem[] {
  if (kubelet.version && !atLeast(kubelet.version, '1.19')) {
    return [
      {
        stops: 'kubelet',
        cause: 'cgroup-v2-unsupported',
        message: `Kubelet ${kubelet.version.text} will exit at start, because this host uses cgroup v2, which needs 1.19 or later.`,
        evidence: [cgroups.source, ...boot.cgroups],
        fix: {
          text: 'Upgrade the kubelet.',
          alternatives: [`Set systemd.unified_cgroup_hierarchy=0 ${boot.where}, and reboot.`],
        },
      },
    ];
  }
  if (!cgroups.readOnly || !kubelet.get('cgroupsPerQOS').value || remountsFirst(kubelet.launch, CGROUP_ROOT)) return [];
  return [
    {
      stops: 'kubelet',
      cause: 'cgroup-root-unusable',
      summary: '/sys/fs/cgroup is read-only',
      message: 'The kubelet will exit at start, because it cannot make the kubepods cgroup on a read-only mount.',
      evidence: [cgroups.source],
      fix: {
        text: 'Mount /sys/fs/cgroup read-write. In a container, its manager must allow that (for LXC, lxc.mount.auto = cgroup:rw).',
        steps: [run('mount', '-o', 'remount,rw', CGROUP_ROOT)],
      },
    },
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

const WITHOUT_CONTROLLER = {
  kubelet: 'The kubelet will exit at start',
  pods: 'The runtime cannot start the containers of pods',
  limits: 'Containers that need such limits will not start',
};

function missingControllers(facts: Facts): Outcome[] {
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
  // On v2 the kubelet does not check the root's controllers, and it is the runtime that fails to apply the limits.
  const stops = missing.some((name) => required.includes(name))
    ? cgroups.version === 2
      ? 'pods'
      : 'kubelet'
    : undefined;
  const problem: Problem = {
    cause: 'cgroup-controller-missing',
    stops,
    summary: lack,
    message: `${WITHOUT_CONTROLLER[stops ?? 'limits']}, because ${lack}.`,
    evidence: [...disabling, offered],
    fix: controllerFix(missing, disabling, facts),
  };
  return [problem];
}

/** Only some kernels know cgroup_enable=, and only for memory. */
function controllerFix(missing: string[], disabling: Evidence[], { cgroups, boot }: Facts): string {
  const { where } = boot;
  if (missing.includes('memory') && boot.isRaspberryPi)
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
