import { defineCheck } from '../../facts/check.ts';
import { type Fact, optional } from '../../facts/fact.ts';
import { layout } from '../../facts/installer/layout.ts';
import { kubeletLaunch, kubeletVersion } from '../../facts/kubelet/launch.ts';
import { stage } from '../../facts/kubelet/stage.ts';
import { launchOf } from '../../facts/launch/launch.ts';
import { runtimeOverview } from '../../facts/runtime/overview.ts';
import { runtime } from '../../facts/runtime/selection.ts';
import { capacity } from '../../facts/system/capacity.ts';
import { cgroupLayout } from '../../facts/system/cgroups.ts';
import { hostName } from '../../facts/system/host-name.ts';
import { mounts } from '../../facts/system/mounts.ts';
import { pass, skip, unknown } from '../../model/finding.ts';
import { fail, warn } from './findings.ts';
import type { Agent, FactValues } from './kubelet-preflight.d.ts';
import { pluginKubeletSettings } from './kubelet-settings.ts';

// Plugins are promised these shapes, so a change to a fact that breaks one fails the type check here.
const facts: { [Name in keyof FactValues]: Fact<FactValues[Name]> } = {
  layout,
  stage,
  hostName,
  kubeletLaunch,
  kubeletSettings: pluginKubeletSettings,
  kubeletVersion,
  runtime,
  runtimeLaunch: async ({ get }) => get(launchOf((await get(runtime)).unit)),
  runtimeOverview,
  cgroupLayout,
  capacity,
  mounts,
};

const findings: Pick<Agent, 'fail' | 'warn' | 'pass' | 'skip' | 'unknown'> = { fail, warn, pass, skip, unknown };

/** What a JavaScript plugin is handed: the very facts and helpers that built-in checks import. */
export const pluginApi = { facts, optional, defineCheck, ...findings };
