import { posix } from 'node:path';
import type { Launch } from '../../../facts/launch/launch.ts';
import type { Containerd } from '../../../facts/runtime/containerd/config.ts';
import { disabledAt } from '../../../facts/runtime/containerd/loaded.ts';
import { pluginTables } from '../../../facts/runtime/containerd/plugins.ts';
import { longId, PLUGINS } from '../../../facts/runtime/containerd/releases.ts';
import { binaryNames, optDirectory } from '../../../facts/runtime/containerd/search.ts';
import { linesOf } from '../../../facts/system/kernel-files.ts';
import { type Files, ifCaptured } from '../../../host/host.ts';
import { type Evidence, place } from '../../../model/evidence.ts';
import { listed } from '../../../model/text.ts';
import { whyUnread } from './unread.ts';

/** A setting that seems to lead containerd to a directory, and why it does not. */
interface Lead {
  /** A whole sentence. */
  note: string;
  evidence: Evidence[];
}

export function falseLeads(containerd: Containerd, copy: string, kubelet?: Launch): Lead[] {
  const directory = posix.dirname(copy);
  return [
    strayBinaryName(containerd, copy),
    optLead(containerd, directory),
    unexpandedPath(containerd),
    otherPaths(containerd, directory, kubelet),
    unreadDropIn(containerd, directory),
  ].flatMap((lead) => lead ?? []);
}

function optLead(containerd: Containerd, directory: string): Lead | undefined {
  const { optPath, files, traits } = containerd;
  const off = disabledAt(containerd, PLUGINS.opt);
  if (off)
    return {
      note: `The opt plugin is disabled, so ${posix.join(optPath.value, 'bin')} is not searched.`,
      evidence: [off],
    };
  if (optPath.source && posix.resolve('/', optPath.value) === directory) {
    const note = `The opt plugin (${PLUGINS.opt}) appends /bin to its path, so it adds ${directory}/bin.`;
    return { note, evidence: [optPath.source] };
  }
  for (const file of files) {
    const [name, node] = pluginTables(file, traits).find(([one]) => longId(one) === PLUGINS.opt) ?? [];
    const unread = name === undefined ? undefined : whyUnread(containerd, file, name);
    if (!unread || !node) continue;
    return {
      note: `containerd ignores the opt table at ${place(node.source)}, because ${unread.reason}.`,
      evidence: [node.source],
    };
  }
  return (
    optPath.source && { note: `The opt plugin adds only ${optDirectory(containerd)}.`, evidence: [optPath.source] }
  );
}

function strayBinaryName(containerd: Containerd, copy: string): Lead | undefined {
  const { keys, source } = binaryNames(containerd).find(({ value }) => value === copy) ?? {};
  if (!keys || !source) return undefined;
  const file = containerd.files.find(({ path }) => path === source.path);
  const unread = file && keys[0] === 'plugins' ? whyUnread(containerd, file, keys[1] ?? '') : undefined;
  const reason = unread?.reason ?? 'only BinaryName in the options table of the runtime itself counts';
  return { note: `${place(source)} names that file, but has no effect here: ${reason}.`, evidence: [source] };
}

function unexpandedPath({ launch: { path } }: Containerd): Lead | undefined {
  const variable = path.value.find((directory) => directory.startsWith('$'));
  if (!variable || !path.source) return undefined;
  return { note: `systemd does not expand ${variable} in ${place(path.source)}.`, evidence: [path.source] };
}

function otherPaths({ host }: Containerd, directory: string, kubelet?: Launch): Lead | undefined {
  const ofKubelet = kubelet?.path.value.includes(directory) ? kubelet.path.source : undefined;
  const evidence = [ofKubelet, pathLine(host, '/etc/environment', directory)].flatMap((line) => line ?? []);
  if (evidence.length === 0) return undefined;
  return {
    note: `The PATH in ${listed(evidence.map(place))} has that directory, but containerd does not get it.`,
    evidence,
  };
}

function unreadDropIn({ host, launch }: Containerd, directory: string): Lead | undefined {
  const dropIns = `/etc/systemd/system/${launch.unit.name}.d`;
  const [line] = (ifCaptured(() => host.list(dropIns)) ?? [])
    .filter((name) => !name.endsWith('.conf'))
    .flatMap((name) => pathLine(host, `${dropIns}/${name}`, directory) ?? []);
  return line && { note: `systemd does not read ${line.path}, as its name does not end in .conf.`, evidence: [line] };
}

function pathLine(host: Files, path: string, directory: string): Evidence | undefined {
  const lines = linesOf(
    path,
    ifCaptured(() => host.read(path).text),
  );
  return lines.find(({ text }) => text.includes('PATH=') && text.split(/[=:"']/).includes(directory));
}
