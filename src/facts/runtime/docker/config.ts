import { Broken } from '../../../model/errors.ts';
import type { Sourced } from '../../../model/evidence.ts';
import type { Version } from '../../../model/version.ts';
import { type Fact, type Host, optional } from '../../fact.ts';
import type { Launch } from '../../launch/launch.ts';
import { daemonFlags, daemonLaunch, daemonPath, daemonVersion, requireSettled } from '../daemon.ts';
import type { Fault } from '../fault.ts';
import { parseJson } from '../syntax/json.ts';
import { at, type Node, textOf, textsOf } from '../syntax/node.ts';
import { BOM } from '../syntax/toml.ts';
import { FLAG_KEYS } from './options.ts';
import { dockerRefusal } from './refusals.ts';

export interface Docker {
  host: Host;
  launch: Launch;
  version?: Version;
  file: Sourced<string>;
  /** Absent where daemon.json is missing, empty or unparsable. */
  root?: Node;
  /** Why dockerd exits over its settings. */
  refusal?: Fault;
  /** The values of a key of daemon.json, or of its flag. */
  values(key: string): Required<Sourced<string>>[];
}

export const dockerFiles: Fact<Docker> = async ({ host, get }) => {
  const [launch, version] = await Promise.all([get(daemonLaunch('docker')), get(optional(daemonVersion('docker')))]);
  const file = daemonPath(launch, 'config-file') ?? { value: '/etc/docker/daemon.json' };
  requireSettled(launch, file.value);
  const content = host.read(file.value);
  // Docker 23 began to skip a byte order mark.
  const text = (version?.major ?? 23) >= 23 && content.text?.startsWith(BOM) ? content.text.slice(1) : content.text;
  const parsed = text?.trim() ? parseJson(file.value, text) : undefined;
  const values: Docker['values'] = (key) => {
    const node = at(parsed?.root, [key]);
    const { value, source } = textOf(node);
    const aliases = [...FLAG_KEYS].flatMap(([flag, its]) => (its === key ? [flag] : []));
    return [...daemonFlags(launch, key, ...aliases), ...(source ? [{ value, source }] : textsOf(node))];
  };
  const docker = { host, launch, version, file, root: parsed?.root, values };
  return { ...docker, refusal: dockerRefusal(docker, content, parsed?.error) };
};

export const dockerConfig: Fact<Docker> = async ({ get }) => {
  const docker = await get(dockerFiles);
  if (docker.refusal) throw new Broken('runtime-config', 'Docker cannot load its settings');
  return docker;
};
