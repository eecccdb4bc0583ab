import { posix } from 'node:path';
import { apiEndpoint } from '../../facts/cluster/endpoint.ts';
import { COMPONENTS, componentNamed } from '../../facts/control-plane/components.ts';
import { etcdLink } from '../../facts/control-plane/etcd-link.ts';
import type { Pod } from '../../facts/control-plane/manifest.ts';
import {
  flagOf,
  isBeingWritten,
  type ManifestFile,
  manifestsIn,
  podKey,
  type StaticPods,
  serversOf,
  staticPods,
} from '../../facts/control-plane/static-pods.ts';
import { type Fact, type Host, optional } from '../../facts/fact.ts';
import { addressesLike, canonicalAddress, isLoopback } from '../../facts/system/addresses.ts';
import { enabledUnits } from '../../facts/systemd/unit.ts';
import { exists } from '../../host/host.ts';
import { move, restart } from '../../model/fix.ts';
import type { Problem } from '../../model/problem.ts';
import { listed } from '../../model/text.ts';
import { howToSet } from '../kubelet/edits.ts';

const USUAL_DIRECTORY = '/etc/kubernetes/manifests';
const MANIFEST_ENDING = /\.(?:ya?ml|json|manifest)$/;
const FROM_API = ['configMap', 'secret', 'persistentVolumeClaim'];

const stem = (path: string): string => posix.basename(path).replace(MANIFEST_ENDING, '');

/** Only a fault of the control plane is a failure. OKD's operators replace their manifests by themselves. */
export function stopsCluster({ kubelet }: StaticPods, pod: Pod): 'cluster' | undefined {
  return kubelet.layout !== 'okd' && serversOf([pod]).length > 0 ? 'cluster' : undefined;
}

export const manifestProblems: Fact<Problem[]> = async ({ host, get }) => {
  const all = await get(staticPods);
  return [
    ...(await get(unread)),
    ...all.files.flatMap((file) => refused(host, all, file)),
    ...all.pods.flatMap((pod) => [...twice(host, all, pod), ...fromApi(all, pod)]),
    ...incomplete(all, await get(lacksOwnEtcd)),
  ];
};

function refused(host: Host, { pods }: StaticPods, { path, refusal, modified }: ManifestFile): Problem[] {
  // The kubelet refuses a stray note or a broken backup too, at the cost of a line in its log.
  if (!refusal || !MANIFEST_ENDING.test(path)) return [];
  if (refusal.reason === 'it is empty' && isBeingWritten(host, modified)) return [];
  const component = componentNamed(stem(path));
  const standIn = serversOf(pods).find((server) => server.component === component)?.pod.path;
  const result = standIn
    ? `It runs ${component} from ${standIn} instead.`
    : 'After its next start that pod will not run.';
  return [
    {
      cause: 'static-pod-invalid',
      stops: component && !standIn ? 'cluster' : undefined,
      summary: `the kubelet refuses the manifest ${posix.basename(path)}`,
      message: `The kubelet refuses ${path}: ${refusal.reason}. ${result}`,
      evidence: [refusal.source],
      fix: { text: `Correct ${path}. The kubelet reads it again by itself.`, file: path },
    },
  ];
}

function twice(host: Host, { files }: StaticPods, winner: Pod): Problem[] {
  const paths = files.filter(({ pod }) => pod && podKey(pod) === podKey(winner)).map(({ path }) => path);
  if (paths.length < 2) return [];
  const proper = paths.filter((path) => MANIFEST_ENDING.test(path));
  const original = proper.length === 1 ? proper[0] : proper.find((path) => stem(path) === winner.name);
  const copies = paths.filter((path) => path !== (original ?? winner.path));
  const outside = posix.dirname(posix.dirname(winner.path));
  const targetOf = (path: string): string => posix.join(outside, posix.basename(path));
  const isCertain = original && !copies.some((path) => exists(host, targetOf(path)));
  const ignored = paths.filter((path) => path !== winner.path);
  return [
    {
      cause: 'static-pod-twice',
      summary: `${posix.basename(winner.path)} hides another manifest of ${winner.name}`,
      message: `The kubelet reads every file in its directory, and of those that define ${winner.name} it keeps the last, ${winner.path}. So no change to ${listed(ignored, 'or')} takes lasting effect.`,
      evidence: paths.map((path) => ({ path })),
      fix: {
        text: `Move ${listed(copies)} out of that directory, and restart the kubelet.`,
        steps: isCertain ? [...copies.map((path) => move(path, targetOf(path))), restart('kubelet')] : undefined,
        disrupts: `The pod ${winner.name} may restart.`,
        restores: true,
      },
    },
  ];
}

function fromApi(all: StaticPods, pod: Pod): Problem[] {
  const volume = pod.volumes.find(({ kind }) => FROM_API.includes(kind));
  if (!volume) return [];
  const isRefused = all.kubelet.gate('PreventStaticPodAPIReferences')?.value === true;
  const result = isRefused ? 'This kubelet refuses such a pod' : "A node's own login may not read that for such a pod";
  return [
    {
      cause: 'static-pod-uses-api-object',
      stops: isRefused ? stopsCluster(all, pod) : undefined,
      message: `The static pod ${pod.name} has a ${volume.kind} volume, ${volume.name}. ${result}.`,
      evidence: [volume.source],
    },
  ];
}

/** Whether the API server's etcd is on this node, and neither a pod nor a unit is named for it. */
const lacksOwnEtcd: Fact<boolean> = async ({ get }) => {
  const { files, pods } = await get(staticPods);
  if (!etcdLink(serversOf(pods))) return false;
  const names = [...files.map(({ path }) => stem(path)), ...pods.map(({ name }) => name), ...(await get(enabledUnits))];
  return !names.some((name) => /etcd|kine/.test(name));
};

/** Only a warning: moving a manifest away for a moment is the usual way to restart its pod. */
function incomplete({ files, pods, directory, kubelet }: StaticPods, needsEtcd: boolean): Problem[] {
  const present = [...serversOf(pods).map(({ component }) => component), ...files.map(({ path }) => stem(path))];
  const [missing, ...more] = COMPONENTS.filter(
    (component) => (component !== 'etcd' || needsEtcd) && !present.includes(component),
  );
  if (!directory || !missing || more.length > 0 || kubelet.layout === 'okd') return [];
  return [
    {
      cause: 'static-pod-missing',
      summary: `${missing} has no manifest`,
      message: `${directory} has the rest of a control plane, and no manifest of ${missing}, which therefore does not run on this node.`,
      evidence: [{ path: directory }],
    },
  ];
}

const unread: Fact<Problem[]> = async ({ host, get }) => {
  const { kubelet, directory, pods } = await get(staticPods);
  if (directory === USUAL_DIRECTORY || serversOf(pods).length > 0) return [];
  const waiting = serversOf(manifestsIn(host, USUAL_DIRECTORY).flatMap(({ pod }) => pod ?? []));
  const api = waiting.find(({ component }) => component === 'kube-apiserver');
  if (!api) return [];
  const advertised = flagOf(api, 'advertise-address')?.value;
  const address = canonicalAddress((await get(optional(apiEndpoint)))?.host ?? '');
  const isElsewhere =
    address &&
    address !== advertised &&
    !isLoopback(address) &&
    !(await get(optional(addressesLike(address))))?.includes(address);
  const setting = directory ? `is ${directory}` : 'is not set';
  const fix = howToSet(kubelet, 'staticPodPath', USUAL_DIRECTORY);
  return [
    {
      cause: 'static-pods-not-read',
      stops: isElsewhere ? undefined : 'cluster',
      message: `The kubelet will not start this node's API server, ${api.pod.path}, because its staticPodPath ${setting}.`,
      evidence: [kubelet.get('staticPodPath').source, { path: api.pod.path }],
      fix: isElsewhere ? { ...fix, onlyIf: 'this node is still part of the control plane' } : fix,
    },
  ];
};
