import { defineCheck } from '../src/facts/check.ts';
import { lastingFix } from '../src/facts/node/installer.ts';
import { RUNTIMES } from '../src/facts/runtime/daemon.ts';
import type { Driver } from '../src/facts/runtime/driver-side.ts';
import { type Drivers, drivers } from '../src/facts/runtime/drivers.ts';
import { place } from '../src/model/evidence.ts';
import { type Effect, type Finding, fail, type Problem, pass, unknown, warn } from '../src/model/finding.ts';

export default defineCheck({
  id: 'cgroup-driver',
  title: 'the kubelet and the runtime use the same cgroup driver',
  needs: { drivers },
  judge({ drivers }): Finding {
    const { configured, runtime, asks, expectedOfKubeadm } = drivers;
    const name = nameOf(drivers);
    const evidence = [configured.source, runtime.source];
    const effective = asks === true ? (runtime.reported ?? configured.value) : configured.value;
    if (effective === runtime.value) {
      if (expectedOfKubeadm)
        return pass(`${name} uses ${effective}, and so will the kubelet once it has joined`, { evidence });
      if (configured.value === effective) return pass(`the kubelet and ${name} both use ${effective}`, { evidence });
      const message = `The kubelet asks ${name} for its driver, so its own setting, ${configured.value}, has no effect.`;
      return pass(`the kubelet takes ${effective} from ${name}`, { message, evidence });
    }
    if (typeof asks === 'object') {
      const versionless = asks.unknownVersion;
      return unknown(
        `the kubelet is set to ${effective} and ${name} to ${runtime.value}, which only new releases settle between them: give the version with --assume ${versionless}=VERSION`,
        { evidence },
      );
    }
    const { consequence, effect } = outcomeOf(drivers, effective);
    const problem = describe(drivers, effective, consequence);
    return effect ? fail({ ...problem, effect }) : warn(problem);
  },
});

function nameOf({ kind }: Drivers): string {
  return RUNTIMES[kind === 'cri-dockerd' ? 'docker' : kind].title;
}

function outcomeOf(
  { kind, runtime, cgroupVersion, expectedOfKubeadm }: Drivers,
  kubelet: Driver,
): { consequence: string; effect?: Effect } {
  if (expectedOfKubeadm)
    return {
      consequence: 'Pods will not keep running once this node has joined, unless the cluster sets another driver',
    };
  if (runtime.cgroupsOff)
    return { consequence: 'Pods will run only while disable_cgroup keeps containerd from making cgroups' };
  if (kind === 'docker') return { consequence: 'The kubelet will exit at start', effect: 'kubelet' };
  if (kind === 'cri-dockerd')
    return { consequence: "Pods will run, but outside the kubelet's cgroups and their limits" };
  if (kind === 'crio') return { consequence: 'No pod will start: CRI-O refuses every sandbox', effect: 'pods' };
  if (kubelet === 'cgroupfs') {
    return { consequence: 'No pod will start: runc expects a cgroup of the form "slice:prefix:name"', effect: 'pods' };
  }
  if (cgroupVersion === 2)
    return { consequence: 'Pods will start, and then be killed and restarted again and again', effect: 'pods' };
  const onV2 = cgroupVersion ? '' : ' (on cgroup v2 they restart without end)';
  return { consequence: `Pods will run in the wrong cgroups, and may all restart at once${onV2}` };
}

function describe(drivers: Drivers, driver: Driver, consequence: string): Problem {
  const { configured, runtime, runtimeRemedy: remedy, decoys, lostConfig } = drivers;
  const name = nameOf(drivers);
  const sides = `The kubelet's cgroup driver is ${driver} (${kubeletOrigin(drivers)}), and ${name}'s is ${runtime.value} (${runtime.origin}).`;
  const notes = decoys.map(
    (line) =>
      `${place(line)} says ${runtime.value}, but ${line.isRead ? 'that line does not take effect' : 'the kubelet does not read that file'}.`,
  );
  return {
    summary: `the kubelet ${drivers.expectedOfKubeadm ? 'will use' : 'uses'} ${driver}, ${name} uses ${runtime.value}`,
    message: [`${consequence}.`, sides, remedy?.note, ...notes, lostConfig?.note].filter(Boolean).join(' '),
    evidence: [
      configured.source,
      ...(lostConfig?.evidence ?? []),
      runtime.source,
      ...(remedy?.evidence ?? []),
      runtime.cgroupsOff,
      ...decoys.map(({ path, line, text, isRead }) => ({
        path,
        line,
        text: `${text} (${isRead ? 'no effect' : 'not read'})`,
      })),
    ],
    observed: `kubelet ${driver}, ${name} ${runtime.value}`,
    ...advice(drivers, driver),
  };
}

function advice(drivers: Drivers, driver: Driver): Pick<Problem, 'expected' | 'fix' | 'commands'> {
  const { kind, kubelet, runtime, runtimeRemedy: remedy, lostConfig, asks, expectedOfKubeadm } = drivers;
  // systemd is the driver to agree on, but restarting Docker stops every container.
  const changesKubelet = asks !== true && !expectedOfKubeadm && (driver === 'cgroupfs' || kind === 'docker');
  if (remedy && !changesKubelet) {
    const fix = remedy.fix + lastingFix(kubelet.layout, remedy.path, remedy.lasting);
    return { expected: `both ${driver}`, fix, commands: remedy.commands };
  }
  const expected = `both ${runtime.value}`;
  if (lostConfig) {
    return {
      expected,
      fix: `${lostConfig.fix} If it is meant to run without a config file, add --cgroup-driver=${runtime.value} instead.`,
    };
  }
  const { fix, commands } = kubelet.howToSet('cgroupDriver', runtime.value);
  const alternative =
    driver === 'systemd' && remedy ? ` Or change ${nameOf(drivers)}, which stops its containers. ${remedy.fix}` : '';
  return { expected, fix: fix + alternative, commands };
}

function kubeletOrigin({ asks, expectedOfKubeadm, configured, kubelet }: Drivers): string {
  if (asks === true) return "the runtime's answer, which comes from a runtime other than the default";
  if (expectedOfKubeadm) return 'what kubeadm writes by default';
  if (configured.source) return `${kubelet.get('cgroupDriver').name} in ${configured.source.path}`;
  return kubelet.configFile
    ? `the default, as ${kubelet.configFile} has no cgroupDriver`
    : 'the default, as it gets neither --config nor --cgroup-driver';
}
