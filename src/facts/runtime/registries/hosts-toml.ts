import { posix } from 'node:path';
import { exists, type Files, ifCaptured } from '../../../host/host.ts';
import { place } from '../../../model/evidence.ts';
import type { Containerd } from '../containerd/config.ts';
import { placeOf } from '../containerd/edits.ts';
import { PLUGINS } from '../containerd/releases.ts';
import { type Fault, MOST_REPORTED } from '../fault.ts';
import { at, dotted, entriesOf, type Node, textOf, textsOf } from '../syntax/node.ts';
import { compare, describeWrongType, each, fields } from '../syntax/schema.ts';
import { parseToml } from '../syntax/toml.ts';
import type { RegistryFiles } from './review.ts';

const USUAL_FOLDER = '/etc/containerd/certs.d';
const MOST_REGISTRIES = 200;
const hostKeys = {
  strings: 'capabilities',
  boolean: 'skip_verify override_path',
  any: 'ca client header dial_timeout',
};
const SCHEMA = fields({ ...hostKeys, string: 'server' }, { host: each(fields(hostKeys)) });

/** containerd reads these for each pull, so a slip spoils one registry and stops nothing. */
export function hostsFiles(containerd: Containerd): RegistryFiles {
  const { host, field, images, traits } = containerd;
  const configPath = textOf(field(images, 'registry', 'config_path'));
  const registries = (configPath.value || USUAL_FOLDER)
    .split(':')
    .filter(posix.isAbsolute)
    .flatMap((folder) => (ifCaptured(() => host.list(folder)) ?? []).map((name) => posix.join(folder, name)))
    .slice(0, MOST_REGISTRIES);
  const files = registries.map((folder) => `${folder}/hosts.toml`).filter((path) => host.stat(path).type === 'file');
  const inlineTls = entriesOf(field(images, 'registry', 'configs')).flatMap(([, config]) =>
    traits.secondGeneration
      ? []
      : missingFiles(
          host,
          '/',
          ['ca_file', 'cert_file', 'key_file'].map((key) => at(config, ['tls', key])),
        ),
  );
  if (!configPath.value && !traits.secondGeneration)
    return { files: [], faults: [...inlineTls, ...files.slice(0, 1).map((path) => notRead(containerd, path))] };
  const faults = [
    ...registries.flatMap((folder) => misnamed(host, folder)),
    ...files.flatMap((path) => faultsOf(containerd, path)),
  ];
  return { files, faults: faults.slice(0, MOST_REPORTED) };
}

function notRead(containerd: Containerd, path: string): Fault {
  const table = placeOf(containerd, 'runtime');
  return {
    summary: `containerd does not read ${USUAL_FOLDER}`,
    message: `Pulls for pods do not use ${path}, because registry.config_path is not set for the plugin ${PLUGINS.cri}.`,
    evidence: [{ path }],
    fix: `Set config_path = "${USUAL_FOLDER}" under [${dotted([...table.keys, 'registry'])}] in ${table.path}, in the place of any mirrors there. Then restart containerd.`,
  };
}

function misnamed(host: Files, folder: string): Fault[] {
  const names = host.list(folder);
  const slip = names.includes('hosts.toml')
    ? undefined
    : names.find((name) => /^(?:hosts?|config)\.(?:toml|tmol|ya?ml|conf)$/.test(name));
  if (!slip) return [];
  const path = `${folder}/${slip}`;
  return [
    {
      summary: `containerd does not read ${path}`,
      message: 'The file of a registry must be named hosts.toml.',
      evidence: [{ path }],
      fix: `Rename it to ${folder}/hosts.toml.`,
    },
  ];
}

function faultsOf({ host, traits }: Containerd, path: string): Fault[] {
  const { root, error } = parseToml(path, host.read(path).text ?? '', traits.secondGeneration ? 'strict' : 'lenient');
  const [wrong] = root ? compare(root, SCHEMA).wrong : [];
  const slip = error ?? (wrong && { reason: describeWrongType(wrong), source: wrong.node.source });
  if (slip) {
    const message = `Pulls from ${posix.basename(posix.dirname(path))} will go without its mirrors and TLS settings, because ${slip.reason}.`;
    return [
      {
        summary: `containerd cannot parse ${path}`,
        message,
        evidence: [slip.source],
        fix: error?.fix ?? `Correct ${place(slip.source)}.`,
      },
    ];
  }
  const hosts = [root, ...entriesOf(at(root, ['host'])).map(([, one]) => one)];
  return missingFiles(
    host,
    posix.dirname(path),
    hosts.flatMap((one) => [at(one, ['ca']), at(one, ['client'])]),
  );
}

function missingFiles(host: Files, folder: string, settings: readonly (Node | undefined)[]): Fault[] {
  return settings
    .flatMap((node) => [textOf(node), ...textsOf(node), ...(node?.items ?? []).flatMap(textsOf)])
    .flatMap(({ value, source }) => {
      const path = posix.resolve(folder, value);
      if (!source || !value || ifCaptured(() => exists(host, path)) !== false) return [];
      const message = `Pulls from that registry will fail, because containerd cannot load ${path}.`;
      return [
        {
          summary: `the registry's TLS file ${path} does not exist`,
          message,
          evidence: [source],
          fix: `Restore ${path}, or correct ${place(source)}.`,
        },
      ];
    });
}
