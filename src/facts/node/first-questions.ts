import { type Fact, optional } from '../fact.ts';
import { programFinder } from '../programs/finder.ts';
import { versionOf } from '../programs/version.ts';
import { managerEnvironment } from '../systemd/environment.ts';
import { serviceNamed } from '../systemd/service.ts';
import { unitState } from '../systemd/state.ts';
import { lastSetting, USUAL_KUBELET_UNIT } from '../systemd/unit.ts';

/** Where the unit names the kubelet itself, nothing that systemd may say changes which program it runs. */
const plainKubeletVersion: Fact<unknown> = async (context) => {
  const { start, refusal, settings } = await context.get(serviceNamed(USUAL_KUBELET_UNIT));
  const path = start[0]?.program.value ?? '';
  const hasOwnRoot = ['RootDirectory', 'RootImage'].some((key) => lastSetting(settings, 'Service', key));
  if (refusal || hasOwnRoot || !/^\/[\w./-]*\/kubelet$/.test(path)) return undefined;
  return versionOf(context, 'kubelet', (await context.get(programFinder)).find(path));
};

/** What nearly every check waits for. This file imports little, so that it can run before the rest is loaded. */
export const firstQuestions: Fact<unknown> = ({ get }) =>
  Promise.all(
    [plainKubeletVersion, managerEnvironment, unitState(USUAL_KUBELET_UNIT)].map((fact) =>
      get(optional<unknown>(fact)),
    ),
  );
