import type { Digest, Files } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import { redact } from '../../model/redact.ts';
import { clipped } from '../../model/text.ts';
import { type Item, readGoYaml, SyntaxFault } from '../kubelet/syntax/go-yaml.ts';
import { type Component, componentNamed, isKnownFlag } from './components.ts';
import { field, items, refuseInvalidPod, textOf } from './pod-shape.ts';

export interface PodFlag {
  name: string;
  value: string;
  source: Evidence;
}

export interface Mount {
  path: string;
  volume: string;
  subPath: string;
}

/** Where an entry can be put at the head of a block list. */
export interface ListHead {
  after: Evidence;
  indent: number;
}

export interface Container {
  name: string;
  component?: Component;
  image: string;
  imageSource: Evidence;
  neverPulls: boolean;
  /** Only those of components.ts, since any other may hold a secret. */
  flags: PodFlag[];
  mounts: Mount[];
  mountsHead?: ListHead;
  /** The addresses at which the kubelet probes it. */
  probed: { value: string; source: Evidence }[];
}

export interface Volume {
  name: string;
  /** Its key, such as `hostPath` or `secret`. */
  kind: string;
  hostPath?: string;
  hostPathType: string;
  source: Evidence;
}

export interface Pod {
  path: string;
  name: string;
  namespace: string;
  hostNetwork: boolean;
  hasInitContainers: boolean;
  containers: Container[];
  volumes: Volume[];
  volumesHead?: ListHead;
}

/** `refusal.reason` is a clause. Neither part quotes the file. */
export type Manifest = { pod: Pod; refusal?: undefined } | { pod?: undefined; refusal: Refusal };
export interface Refusal {
  reason: string;
  source: Evidence;
}

/** What the kubelet makes of a file in its static pod directory, with nothing secret in it. */
export const manifestFile: Digest<string, Manifest> = { id: 'static-pod', compute: readManifest };

function readManifest(files: Files, path: string): Manifest {
  const file = files.read(path);
  if (file.text === undefined) return { refusal: { reason: `it ${file.problem}`, source: { path } } };
  try {
    const root = readGoYaml(path, file.text);
    refuseInvalidPod(root);
    return { pod: describePod(path, root, file.text.split('\n')) };
  } catch (error) {
    if (error instanceof SyntaxFault) return { refusal: { reason: error.message, source: error.source } };
    throw error;
  }
}

/** The line's own text is never used: in JSON it is the whole file. */
function shown({ source: { path, line } }: Item, text: string): Evidence {
  return { path, line, text: clipped(redact(text), 200) };
}

function describePod(path: string, root: Item, lines: readonly string[]): Pod {
  const spec = field(root, 'spec');
  return {
    path,
    name: textOf(root, 'metadata', 'name'),
    namespace: textOf(root, 'metadata', 'namespace') || 'default',
    hostNetwork: field(spec, 'hostNetwork')?.value === true,
    hasInitContainers: items(spec, 'initContainers').length > 0,
    containers: items(spec, 'containers').map((container) => describeContainer(container, lines)),
    volumes: items(spec, 'volumes').map(describeVolume),
    volumesHead: headOf(field(spec, 'volumes'), lines),
  };
}

function describeContainer(container: Item, lines: readonly string[]): Container {
  const words = [...items(container, 'command'), ...items(container, 'args')];
  const [name, image] = [textOf(container, 'name'), redact(textOf(container, 'image'))];
  const component = componentNamed(textOf(words[0]).split('/').at(-1)) ?? componentNamed(name);
  return {
    name,
    component,
    image,
    imageSource: shown(field(container, 'image') ?? container, `image: ${image}`),
    neverPulls: textOf(container, 'imagePullPolicy') === 'Never',
    flags: component ? flagsOf(words) : [],
    mounts: items(container, 'volumeMounts').map((mount) => ({
      path: textOf(mount, 'mountPath'),
      volume: textOf(mount, 'name'),
      subPath: textOf(mount, 'subPath') || textOf(mount, 'subPathExpr'),
    })),
    mountsHead: headOf(field(container, 'volumeMounts'), lines),
    probed: ['startupProbe', 'livenessProbe']
      .flatMap((probe) => field(container, probe, 'httpGet', 'host') ?? [])
      .map((host) => ({ value: textOf(host), source: shown(host, `host: ${textOf(host)}`) })),
  };
}

/** Of a flag that stands twice, the last. */
function flagsOf(words: readonly Item[]): PodFlag[] {
  const flags = words.flatMap((word, index): PodFlag[] => {
    const [, name = '', value = textOf(words[index + 1])] = /^--([\w-]+)(?:=(.*))?$/s.exec(textOf(word)) ?? [];
    if (!isKnownFlag(name)) return [];
    return [{ name, value: clipped(redact(value), 1000), source: shown(word, `--${name}=${value}`) }];
  });
  const last = [...new Map(flags.map((flag) => [flag.name, flag])).values()];
  return last.filter(({ value }) => value !== '' && !value.includes('$('));
}

function describeVolume(volume: Item): Volume {
  const keys = volume.value instanceof Map ? [...volume.value.keys()] : [];
  const [name, path] = [textOf(volume, 'name'), field(volume, 'hostPath', 'path')];
  return {
    name,
    kind: keys.find((key) => key !== 'name') ?? 'emptyDir',
    hostPath: path && textOf(path),
    hostPathType: textOf(volume, 'hostPath', 'type'),
    source: path ? shown(path, `path: ${textOf(path)}`) : shown(volume, `name: ${name}`),
  };
}

function headOf(list: Item | undefined, lines: readonly string[]): ListHead | undefined {
  const line = list?.source.line;
  if (!list || !line || !/:\s*$/.test(lines[line - 1] ?? '')) return undefined;
  const indent = /^( *)- /.exec(lines[line] ?? '')?.[1]?.length;
  return indent === undefined ? undefined : { after: { path: list.source.path, line }, indent };
}
