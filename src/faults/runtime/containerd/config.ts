import { type Fact, optional } from '../../../facts/fact.ts';
import { loadableSettings } from '../../../facts/kubelet/settings.ts';
import { type Containerd, containerdConfigs } from '../../../facts/runtime/containerd/config.ts';
import { spellingOf } from '../../../facts/runtime/containerd/files.ts';
import { type Handler, LINUX_V1, RUNC_V2, typeProblem, usesRunc } from '../../../facts/runtime/containerd/loaded.ts';
import { RUNC_OPTIONS } from '../../../facts/runtime/containerd/schema.ts';
import { textOf } from '../../../facts/runtime/syntax/node.ts';
import { compare } from '../../../facts/runtime/syntax/schema.ts';
import { type MountTable, mounts } from '../../../facts/system/mounts.ts';
import { place } from '../../../model/evidence.ts';
import type { Problem } from '../../../model/problem.ts';
import { imageNameProblem } from '../image-name.ts';
import { unmountedVolume } from '../late-mount.ts';
import { foreignAddresses } from '../listeners.ts';
import type { ConfigReview } from '../runtime-faults.ts';
import { type Details, MOST_REPORTED, wronglyTyped } from '../wording.ts';
import { criFaults } from './cri.ts';
import { cniDirectoryFaults, knownSnapshotters, snapshotterFaults } from './disk.ts';
import { configFix, setKey } from './edits.ts';
import { ignoredSettings } from './ignored.ts';
import { containerdRefused } from './refusals.ts';
import { serverFaults, tcpListeners } from './server.ts';

export const containerdConfigReview: Fact<ConfigReview> = async ({ get }) => {
  const [releases, table, kubelet] = await Promise.all([
    get(containerdConfigs),
    get(optional(mounts)),
    get(loadableSettings),
  ]);
  // kubeadm writes systemd unless it is told otherwise.
  const wantsSystemd =
    kubelet.awaited !== undefined || (await get(optional(() => kubelet.get('cgroupDriver').value))) === 'systemd';
  const lists = await Promise.all(
    releases.map(async (loaded) =>
      loaded.refusal
        ? [containerdRefused(loaded, loaded.refusal)]
        : [
            ...(await get(foreignAddresses('containerd', tcpListeners(loaded)))),
            ...faultsOf(loaded, wantsSystemd, table),
            ...(await get(unmountedVolume('containerd', loaded.launch, loaded.root))),
          ],
    ),
  );
  const identity = ({ cause, evidence }: Problem): string => JSON.stringify([cause, evidence?.find(Boolean)]);
  const isInAll = (fault: Problem): boolean => lists.every((list) => list.map(identity).includes(identity(fault)));
  return {
    faults: lists[0]?.filter(isInAll) ?? [],
    undecided: lists.flat().filter((fault) => fault.stops && !isInAll(fault)),
  };
};

/** `wantsSystemd` is the kubelet's cgroup driver, which some fixes must meet. */
function faultsOf(containerd: Containerd, wantsSystemd: boolean, table?: MountTable): Problem[] {
  return [
    ...serverFaults(containerd),
    ...criFaults(containerd, wantsSystemd),
    ...snapshotterFaults(containerd, table),
    ...cniDirectoryFaults(containerd, table),
    ...firstHandlerFaults(containerd),
    ...sandboxImageFaults(containerd),
    ...ignoredSettings(containerd),
  ];
}

/** Each fix reads the whole config again, so only so many spare runtimes get one. */
function firstHandlerFaults(containerd: Containerd): Problem[] {
  const faults: Problem[] = [];
  for (const handler of containerd.handlers.values())
    if (faults.length < MOST_REPORTED || handler === containerd.defaultHandler)
      faults.push(...handlerFaults(containerd, handler));
  return faults;
}

function handlerFaults(containerd: Containerd, handler: Handler): Problem[] {
  const { name, type, table, options } = handler;
  const isDefault = handler === containerd.defaultHandler;
  const fault = (summary: string, reason: string, rest: Details): Problem[] => {
    const who = isDefault ? 'No pod' : `No pod of the runtime class ${name}`;
    return [
      { stops: isDefault ? 'pods' : undefined, summary, message: `${who} will start, because ${reason}.`, ...rest },
    ];
  };
  const problem = typeProblem(containerd, handler);
  if (problem && table) {
    const { path } = type.source ?? table.source;
    const reason = {
      empty: `the runtime ${name} has no runtime_type: a table for it, or just for its options, does not inherit one`,
      malformed: `runtime_type "${type.value}" is neither a name such as ${RUNC_V2} nor a path`,
      removed: `containerd 2 has dropped the runtime_type ${type.value}`,
    }[problem];
    return fault(`the runtime ${name} has no usable runtime_type`, reason, {
      evidence: [type.source ?? table.source],
      cause: 'runtime-type-missing',
      fix: {
        ...configFix(
          containerd,
          [setKey('runtime', [...handler.keys, 'runtime_type'], RUNC_V2, path)],
          (after) => after.handlers.get(name)?.type.value === RUNC_V2,
        ),
        setting: { key: 'containerd.runtime_type', value: RUNC_V2 },
      },
    });
  }
  const shim = textOf(containerd.traits.hasRuntimePath ? containerd.field(table, 'runtime_path') : undefined);
  if (shim.source && /\/(?:runc|crun)$/.test(shim.value)) {
    const reason = `runtime_path names ${shim.value}, which is no shim: unlike in CRI-O, that key is for the shim`;
    return fault(`the runtime_path of ${name} is not a shim`, reason, {
      cause: 'runtime-setting-invalid',
      evidence: [shim.source],
      fix: `Remove runtime_path from ${place(shim.source)}, and set BinaryName = "${shim.value}" in the runtime's options table. Then restart containerd.`,
    });
  }
  const snapshotter = textOf(containerd.traits.hasKeysOf17 ? containerd.field(table, 'snapshotter') : undefined);
  if (snapshotter.source && !knownSnapshotters(containerd).includes(snapshotter.value)) {
    const reason = `the runtime ${name} asks for the snapshotter "${snapshotter.value}", which containerd does not have`;
    return fault(`the snapshotter ${snapshotter.value} of the runtime ${name} is unusable`, reason, {
      cause: 'snapshotter-unavailable',
      evidence: [snapshotter.source],
      fix: `Register it under [proxy_plugins], or remove ${place(snapshotter.source)}. Then restart containerd.`,
    });
  }
  const isRunc = options && usesRunc(handler) && type.value !== LINUX_V1;
  const [wrong] = isRunc ? compare(options, RUNC_OPTIONS, spellingOf(containerd.traits)).wrong : [];
  return wrong ? fault(...wronglyTyped('containerd', wrong)) : [];
}

function sandboxImageFaults({ sandboxImage, traits }: Containerd): Problem[] {
  // containerd 2 falls back on its default for an empty name.
  if (!sandboxImage || (traits.secondGeneration && sandboxImage.value === '')) return [];
  const problem = imageNameProblem(String(sandboxImage.value));
  if (!problem) return [];
  return [
    {
      cause: 'pause-image-name-invalid',
      stops: 'pods',
      summary: 'the sandbox image is not a valid image name',
      message: `No pod will start, because the name of the sandbox image ${problem}.`,
      evidence: [sandboxImage.source],
      fix: {
        text: `Write it in ${place(sandboxImage.source)} as HOST/PATH:TAG, such as registry.k8s.io/pause:3.10. Then restart containerd.`,
        setting: { key: 'containerd.sandbox_image' },
      },
    },
  ];
}
