import { posix } from 'node:path';
import { type Digest, exists, type Files } from '../../host/host.ts';
import { CannotLook, NotApplicable } from '../../model/errors.ts';
import type { Evidence, Sourced } from '../../model/evidence.ts';
import { NOT_UTF8 } from '../../model/text.ts';
import { isRecord, parseYaml } from '../../model/yaml.ts';
import type { Fact } from '../fact.ts';
import { jsonValue } from '../syntax/json-value.ts';
import { fromInstallConfig } from './install-config.ts';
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
  mirrors: Mirror[];
  trustBundle?: { certificates: string[]; oddity?: string; source: Evidence };
  /** The noProxy list, where a proxy is set. */
  noProxy?: string;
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

function readPlan(files: Files, path: string): ParsedPlan {
  const file = files.read(path);
  if (file.text === undefined) {
    const pointer = posix.join(file.missing ? posix.dirname(path) : path, 'master.ign');
    const hint = exists(files, pointer) ? `; once the installer has consumed install-config.yaml, give ${pointer}` : '';
    return { refusal: file.problem + hint };
  }
  const text = file.text.replace(/^\uFEFF/, '');
  if (text.trim() === '') return { refusal: 'is empty' };
  if (text.includes('\0')) return { refusal: NOT_UTF8 };
  const json = jsonValue(text);
  if (isRecord(json) && isRecord(json.ignition)) return fromPointerConfig(path, json.ignition);
  const yaml = parseYaml(path, text, { version: '1.2', uniqueKeys: false });
  // The installer reads the first document, and leaves the rest.
  if (yaml.error && yaml.document.errors[0]?.code !== 'MULTIPLE_DOCS')
    return { refusal: `is not valid YAML or JSON: ${yaml.error.reason} (line ${yaml.error.source.line ?? 1})` };
  return fromInstallConfig(path, yaml.error ? yaml.document.toJS() : yaml.data, yaml);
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
