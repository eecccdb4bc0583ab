import { Broken, NotApplicable } from '../../../model/errors.ts';
import type { Fact } from '../../fact.ts';
import type { Driver, RuntimeDriver } from '../runtime.ts';
import { type Containerd, containerdConfigs, whicheverRelease } from './config.ts';
import { type Handler, RUNC_V2, systemdCgroup, typeProblem, usesRunc } from './loaded.ts';

export const containerdDriver: Fact<RuntimeDriver> = async ({ get }) => {
  const releases = await get(containerdConfigs);
  const side = whicheverRelease(releases, driverOf, ({ value }) => value);
  // Without a version, only a config that no 1.x can read shows that containerd answers.
  return { ...side, reported: driverOf(releases.at(-1) ?? releases[0]).reported, surelyReports: releases.length === 1 };
};

export function workingHandler(containerd: Containerd): Handler {
  const { defaultHandler: handler } = containerd;
  if (handler && !typeProblem(containerd, handler)) return handler;
  throw new Broken('runtime-config', "containerd's CRI plugin cannot run pods");
}

function driverOf(containerd: Containerd): RuntimeDriver {
  const { traits, field, runtime } = containerd;
  const handler = workingHandler(containerd);
  if (!usesRunc(handler))
    throw new NotApplicable(`the default runtime, ${handler.type.value}, has no SystemdCgroup option`);
  if ((field(handler.options, 'SystemdCgroup')?.type ?? 'boolean') !== 'boolean')
    throw new Broken('runtime-config', 'SystemdCgroup is not a boolean');
  const { value, source } = systemdCgroup(containerd, handler);
  const switchedOff = traits.secondGeneration ? undefined : field(runtime, 'disable_cgroup');
  return {
    value: value ? 'systemd' : 'cgroupfs',
    source,
    reported: traits.reportsDriver ? reportedDriver(containerd, handler) : undefined,
    cgroupsOff: switchedOff?.value === true ? switchedOff.source : undefined,
  };
}

/** The default runtime answers if it has runc options. Otherwise the first other one does, in alphabetical order. */
function reportedDriver(containerd: Containerd, handler: Handler): Driver {
  const others = [...containerd.handlers.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  const speaker = [handler, ...others].find(
    ({ name, type, options }) => type.value === RUNC_V2 && (options ?? name === 'runc'),
  );
  return !speaker || systemdCgroup(containerd, speaker).value ? 'systemd' : 'cgroupfs';
}
