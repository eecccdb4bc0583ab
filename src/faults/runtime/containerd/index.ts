import { containerdConfigs, whicheverRelease } from '../../../facts/runtime/containerd/config.ts';
import { lacksAlpha, lacksCgroupV2, lacksCriV1 } from '../mismatches.ts';
import type { RuntimeFaults } from '../runtime-faults.ts';
import { containerdConfigReview } from './config.ts';
import { containerdDriverReview } from './driver.ts';
import { hostsFiles } from './hosts-toml.ts';
import { containerdPrograms } from './programs.ts';

export const containerdFaults: RuntimeFaults = {
  config: containerdConfigReview,
  registries: async ({ get }) =>
    whicheverRelease(await get(containerdConfigs), hostsFiles, ({ faults }) => faults.length),
  programs: containerdPrograms,
  mismatches: [
    lacksCriV1('1.6'),
    lacksAlpha('2.0'),
    lacksCgroupV2('1.4', 'pods'),
    {
      cause: 'runtime-version-skew',
      runtime: { before: '2.0' },
      kubelet: { since: '1.38' },
      reason: 'cannot tell the kubelet its cgroup driver, which Kubernetes plans to require from 1.38',
      fix: () => ({ text: 'Upgrade containerd to 2.0 or later.' }),
    },
  ],
  driver: containerdDriverReview,
  underOtherDriver(driver, cgroupVersion) {
    if (driver === 'cgroupfs')
      return { consequence: 'No pod will start: runc expects a cgroup of the form "slice:prefix:name"', stops: 'pods' };
    if (cgroupVersion === 2)
      return { consequence: 'Pods will start, and then be killed and restarted again and again', stops: 'pods' };
    const onV2 = cgroupVersion ? '' : ' (on cgroup v2 they restart without end)';
    return { consequence: `Pods will run in the wrong cgroups, and may all restart at once${onV2}` };
  },
};
