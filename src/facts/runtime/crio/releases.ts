import { traitsIn } from '../../../model/version.ts';

export const crioHas = traitsIn({
  defaultsToCgroupfs: { before: '1.18' },
  defaultsToCrun: { since: '1.31' },
  /** Later releases drop a spare runtime that they cannot use. */
  needsEveryRuntime: { before: '1.21' },
  /** Each runtime has its own monitor_path and monitor_cgroup, which conmon and conmon_cgroup override. */
  hasMonitorKeys: { since: '1.24' },
  /** Under cgroupfs, conmon's cgroup must be "pod", or in some of these releases empty. */
  refusesSliceUnderCgroupfs: { since: '1.19' },
  dropsDefaultSliceUnderCgroupfs: { since: '1.33' },
  knowsPullFromMirror: { since: '1.25' },
  /** Earlier releases go on with their defaults. */
  refusesBadStorageConf: { since: '1.25' },
  hasDevicemapper: { before: '1.31' },
  knowsAliases: { since: '1.21' },
  wantsInlineTablesOnOneLine: { before: '1.36' },
  reportsDriver: { since: '1.28' },
  flagsAreKnown: { since: '1.17', before: '1.37' },
});
