import { posix } from 'node:path';
import type { Containerd } from '../../../facts/runtime/containerd/config.ts';
import { PLUGINS } from '../../../facts/runtime/containerd/releases.ts';
import { at, type ConfigNode, dotted, entriesOf, textOf, textsOf } from '../../../facts/runtime/syntax/node.ts';
import { compare, describeWrongType, each, fields } from '../../../facts/runtime/syntax/schema.ts';
import { parseToml } from '../../../facts/runtime/syntax/toml.ts';
import { exists, type Files, ifCaptured } from '../../../host/host.ts';
import { place } from '../../../model/evidence.ts';
import { move } from '../../../model/fix.ts';
import type { Problem } from '../../../model/problem.ts';
import type { RegistryFiles } from '../runtime-faults.ts';
import { MOST_REPORTED, syntaxFix } from '../wording.ts';
import { placeOf } from './edits.ts';

const USUAL_DIRECTORY = '/etc/containerd/certs.d';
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
  const registries = (configPath.value || USUAL_DIRECTORY)
    .split(':')
    .filter(posix.isAbsolute)
    .flatMap((directory) => (ifCaptured(() => host.list(directory)) ?? []).map((name) => posix.join(directory, name)))
    .slice(0, MOST_REGISTRIES);
  const files = registries
    .map((directory) => `${directory}/hosts.toml`)
    .filter((path) => host.stat(path).type === 'file');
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
    ...registries.flatMap((directory) => misnamed(host, directory)),
    ...files.flatMap((path) => faultsOf(containerd, path)),
  ];
  return { files, faults: faults.slice(0, MOST_REPORTED) };
}

function notRead(containerd: Containerd, path: string): Problem {
  const table = placeOf(containerd, 'runtime');
  return {
    cause: 'registry-file-ignored',
    summary: `containerd does not read ${USUAL_DIRECTORY}`,
    message: `Pulls for pods do not use ${path}, because registry.config_path is not set for the plugin ${PLUGINS.cri}.`,
    evidence: [{ path }],
    fix: `Set config_path = "${USUAL_DIRECTORY}" under [${dotted([...table.keys, 'registry'])}] in ${table.path}, in the place of any mirrors there. Then restart containerd.`,
  };
}

function misnamed(host: Files, directory: string): Problem[] {
  const names = host.list(directory);
  const slip = names.includes('hosts.toml')
    ? undefined
    : names.find((name) => /^(?:hosts?|config)\.(?:toml|tmol|ya?ml|conf)$/.test(name));
  if (!slip) return [];
  const path = `${directory}/${slip}`;
  return [
    {
      cause: 'registry-file-ignored',
      summary: `containerd does not read ${path}`,
      message: 'The file of a registry must be named hosts.toml.',
      evidence: [{ path }],
      fix: {
        text: `Rename it to ${directory}/hosts.toml.`,
        steps: /\.t[om]{2}l$/.test(slip) ? [move(path, `${directory}/hosts.toml`)] : undefined,
      },
    },
  ];
}

function faultsOf({ host, traits }: Containerd, path: string): Problem[] {
  const { root, error } = parseToml(path, host.read(path).text ?? '', traits.secondGeneration ? 'strict' : 'lenient');
  const [wrong] = root ? compare(root, SCHEMA).wrong : [];
  const slip = error ?? (wrong && { reason: describeWrongType(wrong), source: wrong.node.source });
  if (slip) {
    const message = `Pulls from ${posix.basename(posix.dirname(path))} will go without its mirrors and TLS settings, because ${slip.reason}.`;
    return [
      {
        cause: 'registry-hosts-invalid',
        summary: `containerd cannot parse ${path}`,
        message,
        evidence: [slip.source],
        fix: syntaxFix(slip),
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

function missingFiles(host: Files, directory: string, settings: readonly (ConfigNode | undefined)[]): Problem[] {
  return settings
    .flatMap((node) => [textOf(node), ...textsOf(node), ...(node?.items ?? []).flatMap(textsOf)])
    .flatMap(({ value, source }) => {
      const path = posix.resolve(directory, value);
      if (!source || !value || ifCaptured(() => exists(host, path)) !== false) return [];
      const message = `Pulls from that registry will fail, because containerd cannot load ${path}.`;
      return [
        {
          cause: 'registry-tls-file-missing',
          summary: `the registry's TLS file ${path} does not exist`,
          message,
          evidence: [source],
          fix: `Restore ${path}, or correct ${place(source)}.`,
        },
      ];
    });
}
