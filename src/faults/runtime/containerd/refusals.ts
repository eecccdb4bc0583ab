import type { Containerd } from '../../../facts/runtime/containerd/config.ts';
import type { ContainerdRefusal } from '../../../facts/runtime/containerd/refusals.ts';
import { longId } from '../../../facts/runtime/containerd/releases.ts';
import { dotted } from '../../../facts/runtime/syntax/node.ts';
import { place } from '../../../model/evidence.ts';
import type { Problem } from '../../../model/problem.ts';
import { fileRefused, refusal, rewrite } from '../wording.ts';

export function containerdRefused(containerd: Containerd, why: ContainerdRefusal): Problem {
  if (why.kind === 'too-new') {
    const { value, source } = why.stated;
    const reason = `${place(source)} says version = ${value}, and containerd ${containerd.version.text} reads no more than version ${why.newest}`;
    return refusal('containerd', `config version ${value} is too new for this containerd`, reason, {
      cause: 'containerd-config-version',
      evidence: [source],
      fix: {
        text: `Write the file for version = ${why.newest}, starting from what "containerd config default" prints, and carry your settings over, above all SystemdCgroup.`,
        alternatives: ['Upgrade containerd.'],
      },
    });
  }
  if (why.kind === 'newer-import') {
    const { first, newer } = why;
    const reason = `the import ${newer.path} has version ${newer.version.value}, and ${first.path} only ${first.version.value}`;
    return refusal('containerd', 'an import has a higher version than the main config', reason, {
      cause: 'containerd-config-version',
      evidence: [first.version.source, newer.version.source],
      fix: {
        text: `Replace ${first.path} with what "containerd config migrate" prints without that import.`,
        alternatives: [`Write ${newer.path} for version ${first.version.value}.`],
      },
    });
  }
  if (why.kind !== 'short-name') return fileRefused('containerd', why);
  const {
    name: { value, source },
    isListed,
    stated,
  } = why;
  const isUnwanted = isListed && ['cri', ''].includes(value);
  const rename = isListed ? `Write "${longId(value)}"` : `Write [${dotted(['plugins', longId(value)])}...]`;
  const advice =
    value === 'io' ? 'Put the whole plugin id in quotes' : isUnwanted ? `Take "${value}" out of the list` : rename;
  const reason = `a version ${stated.value} config needs full plugin ids, and "${value}" is an invalid plugin URI`;
  const steps = isUnwanted
    ? rewrite(source, `["${value}"]`, '[]')
    : rewrite(source, `"${value}"`, `"${longId(value)}"`);
  return refusal('containerd', `the plugin name "${value}" is not valid in a version ${stated.value} config`, reason, {
    cause: 'containerd-plugin-id-invalid',
    evidence: [source, stated.source],
    fix: { text: `${advice} in ${place(source)}, then restart containerd.`, steps: isListed ? steps : undefined },
  });
}
