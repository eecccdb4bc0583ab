import { Broken } from '../../../model/errors.ts';
import type { Sourced } from '../../../model/evidence.ts';
import type { Version } from '../../../model/version.ts';
import { type Fact, type Host, optional } from '../../fact.ts';
import type { Launch } from '../../launch/launch.ts';
import { daemonFlags, daemonPath, requireArrived } from '../daemon.ts';
import { parseJson } from '../syntax/json.ts';
import { at, type ConfigNode, type Parsed, textOf, textsOf } from '../syntax/node.ts';
import { BOM } from '../syntax/toml.ts';
import { DOCKER } from './daemon.ts';
import { FLAG_KEYS } from './options.ts';
import { type DockerRefusal, dockerRefusal } from './refusals.ts';
import { dockerHas } from './releases.ts';

export interface Docker {
  host: Host;
  launch: Launch;
  version?: Version;
  file: Sourced<string>;
  /** Absent where daemon.json is missing, empty or unparsable. */
  root?: ConfigNode;
  /** Why dockerd exits over its settings. */
  refusal?: DockerRefusal;
  /** The values of a key of daemon.json, or of its flag. */
  values(key: string): Required<Sourced<string>>[];
}

export const dockerFiles: Fact<Docker> = async (context) => {
  const { host, get } = context;
  const [launch, version] = await Promise.all([get(DOCKER.launch), get(optional(DOCKER.version))]);
  const file = daemonPath(launch, 'config-file') ?? { value: '/etc/docker/daemon.json' };
  await requireArrived(context, launch, file);
  const content = host.read(file.value);
  const parsed = content.text === undefined ? undefined : parseDaemonJson(file.value, content.text, version);
  const values: Docker['values'] = (key) => {
    const node = at(parsed?.root, [key]);
    const { value, source } = textOf(node);
    const aliases = [...FLAG_KEYS].flatMap(([flag, its]) => (its === key ? [flag] : []));
    return [...daemonFlags(launch, key, ...aliases), ...(source ? [{ value, source }] : textsOf(node))];
  };
  const docker = { host, launch, version, file, root: parsed?.root, values };
  return { ...docker, refusal: dockerRefusal(docker, content, parsed?.error) };
};

function parseDaemonJson(path: string, text: string, version: Version | undefined): Parsed | undefined {
  if (dockerHas({ version }, 'readsWholeFile') === false) return parseJson(path, text, 'first');
  const body = text.startsWith(BOM) ? text.slice(1) : text;
  return body.trim() ? parseJson(path, body, version ? 'whole' : 'first') : undefined;
}

export const dockerConfig: Fact<Docker> = async ({ get }) => {
  const docker = await get(dockerFiles);
  if (docker.refusal) throw new Broken('runtime-config', 'Docker cannot load its settings');
  return docker;
};

export function dataRoot({ values }: Docker): Sourced<string> {
  return values('data-root').at(-1) ?? values('graph').at(-1) ?? { value: '/var/lib/docker' };
}
