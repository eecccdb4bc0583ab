import { place } from '../../../model/evidence.ts';
import type { MountTable } from '../../system/mounts.ts';
import type { Fault } from '../fault.ts';
import { imageNameProblem } from '../image-name.ts';
import { dotted, textOf } from '../syntax/node.ts';
import { compare, describeWrongType } from '../syntax/schema.ts';
import type { Containerd } from './config.ts';
import { criFaults } from './cri-faults.ts';
import { cniFolderFaults, snapshotterFaults } from './disk-faults.ts';
import { placeOf, provenEdit } from './edits.ts';
import { spellingOf } from './files.ts';
import { ignoredSettings } from './ignored.ts';
import { type Handler, LINUX_V1, RUNC_V2, typeProblem, usesRunc } from './reading.ts';
import { RUNC_OPTIONS } from './schema.ts';
import { serverFaults } from './server-faults.ts';

/** `wantsSystemd` is the kubelet's cgroup driver, which some fixes must meet. */
export function containerdFaults(containerd: Containerd, wantsSystemd: boolean, mounts?: MountTable): Fault[] {
  if (containerd.refusal) return [containerd.refusal];
  const faults = [
    ...serverFaults(containerd),
    ...criFaults(containerd, wantsSystemd),
    ...snapshotterFaults(containerd, mounts),
    ...cniFolderFaults(containerd, mounts),
    ...[...containerd.handlers.values()].flatMap((handler) => handlerFaults(containerd, handler)),
    ...sandboxImageFaults(containerd),
    ...ignoredSettings(containerd),
  ];
  // Commands go by line numbers, which a second edit could no longer trust.
  const first = faults.find(({ commands }) => commands);
  return faults.map((fault) => (fault === first ? fault : { ...fault, commands: undefined }));
}

function handlerFaults(containerd: Containerd, handler: Handler): Fault[] {
  const { name, type, table, options } = handler;
  const isDefault = handler === containerd.defaultHandler;
  const fault = (summary: string, reason: string, rest: Omit<Fault, 'summary' | 'message'>): Fault[] => {
    const who = isDefault ? 'No pod' : `No pod of the runtime class ${name}`;
    return [
      { stops: isDefault ? 'pods' : undefined, summary, message: `${who} will start, because ${reason}.`, ...rest },
    ];
  };
  const problem = typeProblem(containerd, handler);
  if (problem && table) {
    const keys = [...placeOf(containerd, 'runtime').keys, ...handler.keys];
    const { path } = type.source ?? table.source;
    const reason = {
      empty: `the runtime ${name} has no runtime_type: a table for it, or just for its options, does not inherit one`,
      malformed: `runtime_type "${type.value}" is neither a name such as ${RUNC_V2} nor a path`,
      removed: `containerd 2 has dropped the runtime_type ${type.value}`,
    }[problem];
    return fault(`the runtime ${name} has no usable runtime_type`, reason, {
      evidence: [type.source ?? table.source],
      fix: `Set runtime_type = "${RUNC_V2}" under [${dotted(keys)}] in ${path}, then restart containerd.`,
      lasting: {
        kubespray: `type: ${RUNC_V2} in containerd_${name === 'runc' ? 'runc_runtime' : 'additional_runtimes'}`,
      },
      commands: provenEdit(
        containerd,
        (draft) => draft.set(path, [...keys, 'runtime_type'], RUNC_V2),
        (after) => after.handlers.get(name)?.type.value === RUNC_V2,
      ),
    });
  }
  const shim = textOf(containerd.traits.hasRuntimePath ? containerd.field(table, 'runtime_path') : undefined);
  if (shim.source && /\/(?:runc|crun)$/.test(shim.value)) {
    const reason = `runtime_path names ${shim.value}, which is no shim: unlike in CRI-O, that key is for the shim`;
    return fault(`the runtime_path of ${name} is not a shim`, reason, {
      evidence: [shim.source],
      fix: `Remove runtime_path from ${place(shim.source)}, and set BinaryName = "${shim.value}" in the runtime's options table. Then restart containerd.`,
    });
  }
  const isRunc = options && usesRunc(handler) && type.value !== LINUX_V1;
  const [wrong] = isRunc ? compare(options, RUNC_OPTIONS, spellingOf(containerd.traits)).wrong : [];
  if (!wrong) return [];
  return fault(`${wrong.keys[0]} has the wrong type in ${wrong.node.source.path}`, describeWrongType(wrong), {
    evidence: [wrong.node.source],
    fix: `Write ${wrong.keys[0]} in ${place(wrong.node.source)} as ${wrong.expected}. Then restart containerd.`,
  });
}

function sandboxImageFaults({ sandboxImage, traits }: Containerd): Fault[] {
  // containerd 2 falls back on its default for an empty name.
  if (!sandboxImage || (traits.secondGeneration && sandboxImage.value === '')) return [];
  const problem = imageNameProblem(String(sandboxImage.value));
  if (!problem) return [];
  return [
    {
      stops: 'pods',
      summary: 'the sandbox image is not a valid image name',
      message: `No pod will start, because the name of the sandbox image ${problem}.`,
      evidence: [sandboxImage.source],
      fix: `Write it in ${place(sandboxImage.source)} as HOST/PATH:TAG, such as registry.k8s.io/pause:3.10. Then restart containerd.`,
      lasting: { kubespray: 'pod_infra_image_repo and pod_infra_image_tag' },
    },
  ];
}
