import { posix } from 'node:path';
import { ifCaptured } from '../../../host/host.ts';
import { Broken } from '../../../model/errors.ts';
import type { Version } from '../../../model/version.ts';
import { type ImageName, type ImageSource, urlOfRegistry } from '../image-sources.ts';
import { at, type ConfigNode, entriesOf, textOf, textsOf } from '../syntax/node.ts';
import { parseToml } from '../syntax/toml.ts';
import type { Containerd } from './config.ts';

const DEFAULT_PAUSE_TAGS: Readonly<Record<string, string>> = {
  '1.6': '3.6',
  '1.7': '3.8',
  '2.0': '3.10',
  '2.1': '3.10',
  '2.2': '3.10.1',
};

export function defaultPauseImage({ major, minor }: Version): string | undefined {
  const tag = DEFAULT_PAUSE_TAGS[`${major}.${minor}`];
  return tag && `registry.k8s.io/pause:${tag}`;
}

/** The mirrors, in the order in which containerd tries them, and then the registry itself. */
export function containerdSources(containerd: Containerd, { registry }: ImageName): ImageSource[] {
  const { field, images, traits } = containerd;
  const table = field(images, 'registry');
  const mirrors = field(table, 'mirrors');
  const byDefault = traits.secondGeneration && entriesOf(mirrors).length === 0;
  const configPath = textOf(
    field(table, 'config_path'),
    byDefault ? '/etc/containerd/certs.d:/etc/docker/certs.d' : '',
  );
  if (configPath.value) return fromDirectories(containerd, configPath.value.split(':'), registry);
  const endpoints = textsOf(field(at(mirrors, [registry]) ?? at(mirrors, ['*']), 'endpoint'));
  return [...endpoints, { value: registry, source: undefined }].map(({ value, source }) => {
    const url = urlOfRegistry(value);
    const tls = field(at(field(table, 'configs'), [url.split('/')[2] ?? '']), 'tls');
    const insecure = field(tls, 'insecure_skip_verify')?.value === true || isLocal(value);
    return { url, source, insecure, authorities: [textOf(field(tls, 'ca_file')).value].filter(Boolean) };
  });
}

function isLocal(registry: string): boolean {
  return /^(?:localhost|127\.[\d.]+|\[::1\])(?::\d+)?$/.test(registry);
}

function fromDirectories({ host, traits }: Containerd, roots: readonly string[], registry: string): ImageSource[] {
  const directory = roots
    .filter(posix.isAbsolute)
    .flatMap((root) => [registry.replace(/:(\d+)$/, '_$1_'), registry, '_default'].map((name) => `${root}/${name}`))
    .find((path) => ifCaptured(() => host.stat(path).type) === 'directory');
  const itself = {
    url: urlOfRegistry(registry),
    insecure: isLocal(registry),
    authorities: directory ? [directory] : [],
  };
  const path = `${directory}/hosts.toml`;
  if (!directory || host.stat(path).type !== 'file') return [itself];
  const { root } = parseToml(path, host.read(path).text ?? '', traits.secondGeneration ? 'strict' : 'lenient');
  if (!root) throw new Broken('registries', `containerd cannot parse ${path}`);
  const sourceOf = (server: string, node: ConfigNode, source = node.source): ImageSource => ({
    url: urlOfRegistry(server),
    source,
    insecure: at(node, ['skip_verify'])?.value === true || isLocal(server),
    authorities: [textOf(at(node, ['ca'])), ...textsOf(at(node, ['ca']))].flatMap(({ value }) =>
      value ? posix.resolve(directory, value) : [],
    ),
  });
  const server = textOf(at(root, ['server']), registry);
  return [
    ...entriesOf(at(root, ['host'])).map(([name, node]) => sourceOf(name, node)),
    sourceOf(server.value, root, server.source ?? { path }),
  ];
}
