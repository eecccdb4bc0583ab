import { defineCheck, type Outcome } from '../src/facts/check.ts';
import { RUNTIMES } from '../src/facts/runtime/index.ts';
import type { Driver } from '../src/facts/runtime/runtime.ts';
import { howToSet } from '../src/faults/kubelet/edits.ts';
import { type DriverConflict, driverConflict } from '../src/faults/runtime/drivers.ts';
import { RUNTIME_FAULTS } from '../src/faults/runtime/index.ts';
import { place } from '../src/model/evidence.ts';
import { type Effect, pass, unknown } from '../src/model/finding.ts';
import type { Problem } from '../src/model/problem.ts';

export default defineCheck({
  id: 'cgroup-driver',
  title: 'the kubelet and the runtime use the same cgroup driver',
  needs: { drivers: driverConflict },
  judge({ drivers }): Outcome {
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
    const { consequence, stops } = outcomeOf(drivers, effective);
    return { ...describe(drivers, effective, consequence), stops };
  },
});

function nameOf({ kind }: DriverConflict): string {
  return (RUNTIMES[kind].engine ?? RUNTIMES[kind]).title;
}

function outcomeOf(
  { kind, runtime, cgroupVersion, expectedOfKubeadm, kubelet: settings }: DriverConflict,
  kubelet: Driver,
): { consequence: string; stops?: Effect } {
  if (expectedOfKubeadm)
    return {
      consequence: 'Pods will not keep running once this node has joined, unless the cluster sets another driver',
    };
  if (runtime.cgroupsOff)
    return { consequence: 'Pods will run only while disable_cgroup keeps containerd from making cgroups' };
  return RUNTIME_FAULTS[kind].underOtherDriver(kubelet, cgroupVersion, settings.get('cgroupsPerQOS').value !== false);
}

function describe(drivers: DriverConflict, driver: Driver, consequence: string): Problem {
  const { configured, runtime, origin, change, ignoredLines, lostConfig } = drivers;
  const name = nameOf(drivers);
  const sides = `The kubelet's cgroup driver is ${driver} (${kubeletOrigin(drivers)}), and ${name}'s is ${runtime.value} (${origin}).`;
  const notes = ignoredLines.map(
    (line) =>
      `${place(line)} says ${runtime.value}, but ${line.isRead ? 'that line does not take effect' : 'the kubelet does not read that file'}.`,
  );
  return {
    cause: 'cgroup-driver-mismatch',
    summary: `the kubelet ${drivers.expectedOfKubeadm ? 'will use' : 'uses'} ${driver}, ${name} uses ${runtime.value}`,
    message: [`${consequence}.`, sides, change?.note, ...notes, lostConfig?.note].filter(Boolean).join(' '),
    evidence: [
      configured.source,
      ...(lostConfig?.evidence ?? []),
      runtime.source,
      ...(change?.evidence ?? []),
      runtime.cgroupsOff,
      ...ignoredLines.map(({ path, line, text, isRead }) => ({
        path,
        line,
        text: `${text} (${isRead ? 'no effect' : 'not read'})`,
      })),
    ],
    observed: `kubelet ${driver}, ${name} ${runtime.value}`,
    ...advice(drivers, driver),
  };
}

function advice(drivers: DriverConflict, driver: Driver): Pick<Problem, 'expected' | 'fix'> {
  const { kind, kubelet, runtime, change, lostConfig, asks, expectedOfKubeadm } = drivers;
  // Otherwise systemd is the driver to agree on.
  const changesKubelet =
    asks !== true && !expectedOfKubeadm && (driver === 'cgroupfs' || RUNTIME_FAULTS[kind].keepsItsDriver);
  if (change && !changesKubelet) return { expected: `both ${driver}`, fix: change.fix };
  const expected = `both ${runtime.value}`;
  if (lostConfig) {
    const alternatives = [`If it is meant to run without a config file, add --cgroup-driver=${runtime.value} instead.`];
    return { expected, fix: { text: lostConfig.fix, alternatives } };
  }
  const fix = howToSet(kubelet, 'cgroupDriver', runtime.value);
  const other =
    driver === 'systemd' && change ? [`Change ${nameOf(drivers)}, which stops its containers. ${change.fix.text}`] : [];
  return { expected, fix: { ...fix, alternatives: [...(fix.alternatives ?? []), ...other] } };
}

function kubeletOrigin({ asks, expectedOfKubeadm, configured, kubelet }: DriverConflict): string {
  if (asks === true) return "the runtime's answer, which comes from a runtime other than the default";
  if (expectedOfKubeadm) return 'what kubeadm writes by default';
  if (configured.source) return `${kubelet.get('cgroupDriver').name} in ${configured.source.path}`;
  return kubelet.configFile
    ? `the default, as ${kubelet.configFile} has no cgroupDriver`
    : 'the default, as it gets neither --config nor --cgroup-driver';
}
