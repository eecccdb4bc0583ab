import { Broken, NotApplicable } from '../../../model/errors.ts';
import { place } from '../../../model/evidence.ts';
import type { Driver, DriverRemedy, RuntimeDriver } from '../driver-side.ts';
import type { Containerd } from './config.ts';
import { criFaults } from './cri-faults.ts';
import { ignoredLine } from './driver-decoys.ts';
import { driverEdit, legacyDefaultRemedy, provenEdit, stateVersion } from './edits.ts';
import {
  type Handler,
  isLegacyDefault,
  type Reading,
  RUNC_V2,
  systemdCgroup,
  typeProblem,
  usesRunc,
} from './reading.ts';

export function containerdDriver(containerd: Containerd): RuntimeDriver {
  const { defaultHandler: handler, traits } = containerd;
  if (!handler || typeProblem(containerd, handler) || criFaults(containerd).length > 0) {
    throw new Broken('runtime-config', "containerd's CRI plugin cannot run pods");
  }
  if (!usesRunc(handler))
    throw new NotApplicable(`the default runtime, ${handler.type.value}, has no SystemdCgroup option`);
  if ((containerd.field(handler.options, 'SystemdCgroup')?.type ?? 'boolean') !== 'boolean') {
    throw new Broken('runtime-config', 'SystemdCgroup is not a boolean');
  }
  const { value, source } = systemdCgroup(containerd, handler);
  const name = isLegacyDefault(handler) ? 'that of the legacy default_runtime table' : handler.name;
  const switchedOff = traits.secondGeneration ? undefined : containerd.field(containerd.runtime, 'disable_cgroup');
  return {
    value: value ? 'systemd' : 'cgroupfs',
    source,
    origin: source
      ? `SystemdCgroup = ${value} for its default runtime, ${name}`
      : `its default runtime, ${name}, has no SystemdCgroup = true`,
    reported: traits.reportsDriver ? reportedDriver(containerd, handler) : undefined,
    cgroupsOff: switchedOff?.value === true ? switchedOff.source : undefined,
    remedy: (driver) => remedy(containerd, handler, driver),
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

function remedy(containerd: Containerd, handler: Handler, driver: Driver): DriverRemedy {
  const { files, main, traits } = containerd;
  const wanted = driver === 'systemd';
  const ignored = wanted ? ignoredLine(containerd, handler) : undefined;
  const edit = driverEdit(containerd, handler, wanted);
  const works = (after: Reading): boolean =>
    Boolean(after.defaultHandler?.type.value) &&
    systemdCgroup(after, after.defaultHandler ?? handler).value === wanted &&
    criFaults({ ...containerd, ...after }).length === 0;
  // Where the file has no version line, adding one also brings back its other settings.
  const byVersion = ignored?.needsVersion ? stateVersion(containerd, works) : undefined;
  const create = files.length === 0 ? `Create ${edit.path} with version = ${traits.secondGeneration ? 3 : 2}. ` : '';
  const advice = byVersion
    ? { fix: `Put version = 2 at the top of ${main.value}, then restart containerd.`, commands: byVersion }
    : (legacyDefaultRemedy(containerd, works) ?? {
        fix: `${create}Set ${edit.text}, then restart containerd.`,
        commands: provenEdit(containerd, edit.apply, works),
      });
  return {
    ...advice,
    path: edit.path,
    note: ignored && `containerd ignores ${place(ignored.source)}, because ${ignored.reason}.`,
    evidence: [
      isLegacyDefault(handler) ? handler.type.source : undefined,
      ignored?.source,
      files.length === 0 ? { path: edit.path, text: 'does not exist' } : undefined,
    ],
    lasting: { kubespray: `containerd_use_systemd_cgroup: ${wanted}` },
  };
}
