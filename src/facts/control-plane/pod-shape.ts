// The part of the kubelet's decoding and validation of a Pod that an edit by hand runs into. Unknown keys are ignored.
import { type Item, SyntaxFault } from '../kubelet/syntax/go-yaml.ts';

export function field(item: Item | undefined, ...keys: string[]): Item | undefined {
  return keys.reduce((at, key) => (at?.value instanceof Map ? at.value.get(key) : undefined), item);
}

export function items(item: Item | undefined, ...keys: string[]): Item[] {
  const value = field(item, ...keys)?.value;
  return Array.isArray(value) ? value : [];
}

export function textOf(item: Item | undefined, ...keys: string[]): string {
  const value = field(item, ...keys)?.value;
  return typeof value === 'string' ? value : '';
}

/** `*` stands for every key. */
type Shape = 'string' | 'number' | 'boolean' | [Shape] | { [key: string]: Shape };

const PROBE: Shape = {
  httpGet: { host: 'string', path: 'string', scheme: 'string' },
  exec: { command: ['string'] },
  failureThreshold: 'number',
  initialDelaySeconds: 'number',
  periodSeconds: 'number',
  timeoutSeconds: 'number',
};
const CONTAINER: Shape = {
  name: 'string',
  image: 'string',
  imagePullPolicy: 'string',
  command: ['string'],
  args: ['string'],
  env: [{ name: 'string', value: 'string' }],
  ports: [{ containerPort: 'number', hostPort: 'number' }],
  resources: { requests: {}, limits: {} },
  volumeMounts: [{ name: 'string', mountPath: 'string', subPath: 'string', readOnly: 'boolean' }],
  livenessProbe: PROBE,
  readinessProbe: PROBE,
  startupProbe: PROBE,
};
const POD: Shape = {
  metadata: { name: 'string', namespace: 'string', labels: { '*': 'string' }, annotations: { '*': 'string' } },
  spec: {
    hostNetwork: 'boolean',
    priority: 'number',
    containers: [CONTAINER],
    initContainers: [CONTAINER],
    volumes: [{ name: 'string', hostPath: { path: 'string', type: 'string' } }],
  },
};

const NAMES = { string: 'text, for lack of quotes', number: 'a number', boolean: 'true or false' };
const HOST_PATH_TYPES = /^(?:Directory(?:OrCreate)?|File(?:OrCreate)?|Socket|CharDevice|BlockDevice|)$/;
const PULL_POLICIES = /^(?:Always|IfNotPresent|Never|)$/;
const LABEL = /^[a-z\d](?:[a-z\d-]{0,61}[a-z\d])?$/;

function refuseUnless(holds: unknown, reason: string, at: Item): void {
  if (!holds) throw new SyntaxFault(reason, at.source);
}

function refuseOtherShape(item: Item, shape: Shape, name: string): void {
  const { value } = item;
  if (value === null) return;
  if (typeof shape === 'string') {
    refuseUnless(typeof value === shape, `${name} is not ${NAMES[shape]}`, item);
  } else if (Array.isArray(shape)) {
    refuseUnless(Array.isArray(value), `${name} is not a list`, item);
    for (const entry of items(item)) refuseOtherShape(entry, shape[0], `an entry of ${name}`);
  } else {
    refuseUnless(value instanceof Map, `${name} is not a map`, item);
    for (const [key, entry] of value instanceof Map ? value : []) {
      const isNamed = Object.hasOwn(shape, key);
      const inner = shape[isNamed ? key : '*'];
      if (inner) refuseOtherShape(entry, inner, isNamed ? key : `a value of ${name}`);
    }
  }
}

function refuseRepeats(entries: readonly Item[], key: string, what: string): void {
  const seen = new Set<string>();
  for (const entry of entries) {
    const value = textOf(entry, key);
    refuseUnless(value, `a ${what} has no ${key}`, entry);
    refuseUnless(!seen.has(value), `two ${what}s have the same ${key}`, entry);
    refuseUnless(key !== 'name' || LABEL.test(value), `a ${what}'s name is not of a-z, 0-9 and "-"`, entry);
    seen.add(value);
  }
}

/** Throws SyntaxFault. */
export function refuseInvalidPod(root: Item): void {
  refuseUnless(root.value !== null, 'it is empty', root);
  refuseOtherShape(root, POD, 'the file');
  const isPod = textOf(root, 'kind') === 'Pod' && textOf(root, 'apiVersion') === 'v1';
  refuseUnless(isPod, 'it is not of apiVersion v1 and kind Pod', root);
  refuseUnless(textOf(root, 'metadata', 'name'), 'it has no metadata.name', root);
  refuseUnless(items(root, 'spec', 'containers').length > 0, 'it has no containers', field(root, 'spec') ?? root);

  const volumes = items(root, 'spec', 'volumes');
  refuseRepeats(volumes, 'name', 'volume');
  for (const hostPath of volumes.flatMap((volume) => field(volume, 'hostPath') ?? [])) {
    refuseUnless(hostPath.value === null || textOf(hostPath, 'path'), 'a hostPath has no path', hostPath);
    refuseUnless(HOST_PATH_TYPES.test(textOf(hostPath, 'type')), "a hostPath's type does not exist", hostPath);
  }
  const names = new Set(volumes.map((volume) => textOf(volume, 'name')));
  const containers = [...items(root, 'spec', 'initContainers'), ...items(root, 'spec', 'containers')];
  refuseRepeats(containers, 'name', 'container');
  for (const container of containers) {
    refuseUnless(textOf(container, 'image'), 'a container has no image', container);
    refuseUnless(
      PULL_POLICIES.test(textOf(container, 'imagePullPolicy')),
      'an imagePullPolicy does not exist',
      container,
    );
    const mounts = items(container, 'volumeMounts');
    refuseRepeats(mounts, 'mountPath', 'volumeMount');
    for (const mount of mounts)
      refuseUnless(names.has(textOf(mount, 'name')), 'a volumeMount names none of the volumes', mount);
  }
}
