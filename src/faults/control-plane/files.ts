import type { ListHead, Pod, Volume } from '../../facts/control-plane/manifest.ts';
import { type NamedFile, namedFiles } from '../../facts/control-plane/named-files.ts';
import { isStillThere, serversOf, staticPods } from '../../facts/control-plane/static-pods.ts';
import type { Fact } from '../../facts/fact.ts';
import { type Entry, type Host, ifCaptured, type Missing } from '../../host/host.ts';
import { insertAfter, restart, type Step } from '../../model/fix.ts';
import type { Problem } from '../../model/problem.ts';
import { listed } from '../../model/text.ts';
import { stopsCluster } from './manifests.ts';

/** What each type of hostPath must be. The kubelet makes a missing one only for those that end in OrCreate. */
const WANTED: ReadonlyMap<string, Entry['type']> = new Map([
  ['Directory', 'directory'],
  ['DirectoryOrCreate', 'directory'],
  ['File', 'file'],
  ['FileOrCreate', 'file'],
]);
/** An image may well have a file there. */
const OF_IMAGES = /^\/(?:usr|etc\/(?:ssl|pki))\//;
const PLAIN_PATH = /^[\w/.-]+$/;

export const fileProblems: Fact<Problem[]> = async ({ host, get }) => {
  const all = await get(staticPods);
  if (all.kubelet.layout === 'okd') return [];
  const reported = new Set<string>();
  const isNew = (path: string): boolean => !reported.has(path) && Boolean(reported.add(path));
  return all.pods.flatMap((pod) => {
    const volumes = mountedVolumes(pod).flatMap((volume) => {
      const problem = unmountable(host, pod, volume);
      return problem ? [{ volume, problem: { ...problem, stops: stopsCluster(all, pod) } }] : [];
    });
    const files = serversOf([pod])
      .flatMap(namedFiles)
      .filter((file) => !volumes.some(({ volume }) => volume === file.volume));
    const problems = [
      ...volumes.map(({ problem }) => problem),
      ...files
        .filter(({ volume, flag }) => !volume && isNew(pod.path + flag.value))
        .map((file) => unmounted(host, file)),
      ...absent(
        host,
        files.filter(({ hostPath }) => hostPath && isNew(hostPath)),
      ),
    ];
    return problems.length > 0 && isStillThere(host, pod) ? problems : [];
  });
};

function mountedVolumes({ volumes, containers }: Pod): Volume[] {
  const names = new Set(containers.flatMap(({ mounts }) => mounts.map(({ volume }) => volume)));
  return volumes.filter(({ name }) => names.has(name));
}

const stateOf = (entry: Entry | Missing): string => (entry.type === 'missing' ? entry.problem : `is a ${entry.type}`);

function unmountable(host: Host, pod: Pod, { hostPath, hostPathType, source }: Volume): Problem | undefined {
  const wanted = WANTED.get(hostPathType);
  const entry = hostPath && wanted ? ifCaptured(() => host.stat(hostPath)) : undefined;
  if (!entry || entry.type === wanted) return undefined;
  if (entry.type === 'missing' && hostPathType.endsWith('OrCreate')) return undefined;
  return {
    cause: 'static-pod-file-missing',
    summary: `${pod.name} cannot mount ${hostPath}`,
    message: `The static pod ${pod.name} will not start: it mounts ${hostPath} with the type ${hostPathType}, and that ${stateOf(entry)}.`,
    evidence: [source],
    fix: `Put a ${wanted} at ${hostPath}, or correct the volume's path or type in ${pod.path}.`,
  };
}

function absent(host: Host, files: readonly NamedFile[]): Problem[] {
  const lacking = files.flatMap((file) => {
    const entry = ifCaptured(() => host.stat(file.hostPath ?? ''));
    const isMade = entry?.type === 'missing' && file.volume?.hostPathType === 'FileOrCreate';
    // A link's target is looked up in the container, where it may exist.
    const isLink = entry?.type === 'missing' && entry.brokenLink;
    return entry && ['missing', 'directory'].includes(entry.type) && !isMade && !isLink ? [{ ...file, entry }] : [];
  });
  const [first] = lacking;
  if (!first) return [];
  const states = lacking.map(({ hostPath, entry }) => `${hostPath} ${stateOf(entry)}`);
  const unless = first.pod.hasInitContainers ? ', unless an init container sees to it' : '';
  return [
    {
      cause: 'static-pod-file-missing',
      stops: unless ? undefined : 'cluster',
      summary: `${first.component} lacks the file ${first.hostPath}`,
      message: `${first.component} will exit at its next start${unless}: ${listed(states)}.`,
      evidence: lacking.map(({ flag }) => flag.source),
      fix: `Restore ${lacking.length > 1 ? 'these files' : 'the file'}, or correct the path in ${first.pod.path}. kubeadm makes a lost certificate or kubeconfig again (kubeadm init phase certs, or kubeconfig), but a CA and sa.key must come from a backup or another control-plane node.`,
    },
  ];
}

function unmounted(host: Host, file: NamedFile): Problem {
  const { component, flag, pod } = file;
  const isOnHost = ifCaptured(() => host.stat(flag.value).type) === 'file';
  const isCertain = (isOnHost || flag.value.startsWith('/etc/kubernetes/')) && !OF_IMAGES.test(flag.value);
  return {
    cause: 'static-pod-file-not-mounted',
    stops: isCertain ? 'cluster' : undefined,
    summary: `${component} does not mount ${flag.value}`,
    message: `${component} will exit at start${isCertain ? '' : ', unless its image has the file'}: --${flag.name} names ${flag.value}, and no volume brings that into the container.`,
    evidence: [flag.source],
    fix: {
      text: `${isOnHost ? 'Add' : `Put the file at ${flag.value}, and add`} a hostPath volume and a volumeMount for it to ${pod.path}. Then restart the kubelet.`,
      steps: isOnHost ? mounting(file) : undefined,
      file: pod.path,
    },
  };
}

function mounting({ pod, container, flag: { name, value: path } }: NamedFile): Step[] | undefined {
  const { volumesHead, volumes } = pod;
  if (!volumesHead || !container.mountsHead || !PLAIN_PATH.test(path)) return undefined;
  if (volumes.some((volume) => volume.name === name)) return undefined;
  const entry = ({ after, indent }: ListHead, fields: string): Step =>
    insertAfter(after, `${' '.repeat(indent)}- {name: ${name}, ${fields}}`);
  return [
    entry(volumesHead, `hostPath: {path: ${path}, type: File}`),
    entry(container.mountsHead, `mountPath: ${path}, readOnly: true`),
    // A running kubelet also reads sed's temporary files, and may then never start the pod.
    restart('kubelet'),
  ];
}
