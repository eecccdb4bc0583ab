import { posix } from 'node:path';
import { type Digest, exists, type Files } from '../../host/host.ts';
import { CannotLook, NotApplicable } from '../../model/errors.ts';
import type { Evidence, Sourced } from '../../model/evidence.ts';
import { fileKind } from '../../model/file-kind.ts';
import { NOT_UTF8 } from '../../model/text.ts';
import { isRecord, parseYaml, type YamlFile } from '../../model/yaml.ts';
import type { Fact } from '../fact.ts';
import { jsonValue } from '../syntax/json-value.ts';
import { AGENT_CONFIG, type PlannedHost, plannedHosts } from './agent-config.ts';
import { fromInstallConfig, NEITHER } from './install-config.ts';
import { fromPointerConfig } from './pointer-config.ts';

/** What an OKD cluster that is yet to be installed will need, with nothing secret in it. */
export interface Plan {
  path: string;
  /** The cluster's name and base domain. A pointer config that holds an address does not tell it. */
  domain?: Sourced<string>;
  /** Who provides names and load balancing: the user, static pods on the nodes, or the installer in a cloud. */
  provider: 'user' | 'nodes' | 'cloud';
  /** api-int needs a record in the site's DNS. */
  needsInternalName: boolean;
  /** Something must listen on the ports before any node has booted. */
  needsLoadBalancer: boolean;
  /** The virtual addresses that the nodes will take. */
  vips: { api: string[]; ingress: string[] };
  /** As base64 DER: what masters trust when they fetch their config. */
  configAuthorities?: string[];
  /** The pool whose config a pointer config asks for. */
  pool?: string;
  mirrors: Mirror[];
  trustBundle?: { certificates: string[]; oddity?: string; source: Evidence };
  /** The noProxy list, where a proxy is set. */
  noProxy?: string;
  /** How many masters and workers it asks for. */
  machines?: number;
  /** Those of the agent-config.yaml beside it. */
  hosts?: PlannedHost[];
}

export interface Mirror {
  /** As in `mirror.example.com:5000`. */
  registry: string;
  source: Evidence;
  inPullSecret: boolean;
}

/** `refusal` completes "PATH ...". */
export type ParsedPlan = { plan: Plan; refusal?: undefined } | { refusal: string };

export const planFile: Digest<string, ParsedPlan> = { id: 'install-plan', compute: readPlan };

const MOST_PLANNED_SERVERS = 20;

function readPlan(files: Files, path: string): ParsedPlan {
  const file = files.read(path);
  if (file.text === undefined) {
    const pointer = posix.join(file.missing ? posix.dirname(path) : path, 'master.ign');
    const hint = exists(files, pointer) ? `; once the installer has consumed install-config.yaml, give ${pointer}` : '';
    return { refusal: file.problem + hint };
  }
  const beside = (name: string): string => posix.join(posix.dirname(path), name);
  if (fileKind(file.text) !== `an ${AGENT_CONFIG}`)
    return withHosts(files, planIn(path, file.text), beside(AGENT_CONFIG));
  const main = beside('install-config.yaml');
  const { text } = files.read(main);
  if (text === undefined || main === path)
    return { refusal: `is an ${AGENT_CONFIG}, and needs ${main} beside it for the cluster's domain` };
  const parsed = planIn(main, text);
  if (parsed.refusal !== undefined) return { refusal: `needs ${main}, which ${parsed.refusal}` };
  return withHosts(files, parsed, path);
}

function planIn(path: string, saved: string): ParsedPlan {
  const text = saved.replace(/^\uFEFF/, '');
  const json = jsonValue(text);
  if (isRecord(json) && isRecord(json.ignition)) return fromPointerConfig(path, json.ignition);
  const kind = fileKind(text);
  if (kind && !/^an (?:install-config|InstallConfig)/.test(kind)) return { refusal: `is ${kind}, and so ${NEITHER}` };
  const yaml = yamlIn(path, text);
  return typeof yaml === 'string' ? { refusal: yaml } : fromInstallConfig(path, yaml.data, yaml);
}

/** Or else words that complete "PATH ...". */
function yamlIn(path: string, text: string): YamlFile | string {
  if (text.trim() === '') return 'is empty';
  if (text.includes('\0')) return NOT_UTF8;
  const yaml = parseYaml(path, text, { version: '1.2', uniqueKeys: false });
  if (!yaml.error) return yaml;
  // The installer reads the first document, and leaves the rest.
  if (yaml.document.errors[0]?.code === 'MULTIPLE_DOCS') return { ...yaml, data: yaml.document.toJS() };
  return `is not valid YAML or JSON: ${yaml.error.reason} (line ${yaml.error.source.line ?? 1})`;
}

function withHosts(files: Files, parsed: ParsedPlan, path: string): ParsedPlan {
  // A pointer config has no count of machines, and belongs to another kind of install.
  if (parsed.refusal !== undefined || parsed.plan.machines === undefined) return parsed;
  const file = files.read(path);
  if (file.text === undefined) return file.missing ? parsed : { refusal: `comes with ${path}, which ${file.problem}` };
  const yaml = yamlIn(path, file.text.replace(/^\uFEFF/, ''));
  if (typeof yaml === 'string') return { refusal: `comes with ${path}, which ${yaml}` };
  const hosts = plannedHosts(path, yaml.data, yaml);
  if (new Set(hosts.flatMap(({ servers }) => servers.map(({ address }) => address))).size > MOST_PLANNED_SERVERS)
    return { refusal: `comes with ${path}, which names more than ${MOST_PLANNED_SERVERS} name servers` };
  return { plan: { ...parsed.plan, hosts } };
}

export const plan: Fact<Plan> = ({ host, settings: { installConfig } }) => {
  if (installConfig === undefined) throw new NotApplicable('needs --install-config');
  const reading = host.digest(planFile, installConfig);
  if (reading.refusal !== undefined) throw new CannotLook(`${installConfig} ${reading.refusal}`);
  return reading.plan;
};

/** A plan whose names are the user's to publish. */
export const namedPlan: Fact<Plan & { domain: Sourced<string> }> = async ({ get }) => {
  const known = await get(plan);
  const { provider, domain, path } = known;
  if (provider === 'cloud') throw new NotApplicable('on this platform the installer creates the records itself');
  if (!domain) throw new NotApplicable(`${path} holds an address and no name; give install-config.yaml to check DNS`);
  return { ...known, domain };
};
