import { posix } from 'node:path';
import type { Digest, Files } from '../../host/host.ts';
import type { Login } from '../../host/probes/api-request.ts';
import { CannotLook } from '../../model/errors.ts';
import type { Evidence, Sourced } from '../../model/evidence.ts';
import { redact } from '../../model/redact.ts';
import { clipped } from '../../model/text.ts';
import { isRecord, type KeyPath } from '../../model/yaml.ts';
import { parseLeniently } from '../kubelet/syntax/go-yaml.ts';
import { encodedCertificates, type PemFile, parsePem } from '../system/certificates.ts';
import { type Entry, entriesOf, SECTIONS, type Section, textOf } from './kubeconfig-entries.ts';
import { clusterFault, type KubeconfigError, listFault, userFault } from './kubeconfig-faults.ts';

/** A certificate or key that a kubeconfig holds or names. */
export interface Material {
  /** Its file, or the field that holds it and the kubeconfig. */
  label: string;
  /** None if it is embedded. */
  path?: string;
  source?: Evidence;
  /** None if we could not look, for the reason in `hidden`. */
  pem?: PemFile;
  hidden?: string;
}

/** What client-go takes from a kubeconfig's current context, with nothing secret in it. */
export interface Kubeconfig {
  path: string;
  missing?: boolean;
  /** Why the file itself is refused. The faults of the files that it names are in their `pem`. */
  fault?: KubeconfigError;
  /** Its certificate and key do not each stand on one plain line, where an edit could replace them. */
  flow?: boolean;
  server?: Sourced<string>;
  serverName?: string;
  proxyUrl?: Sourced<string>;
  insecure?: Evidence;
  authority?: Material;
  /** The certificates of `authority`, as base64 DER. */
  trusted?: string[];
  certificate?: Material;
  key?: Material;
  /** A way to log in that needs no certificate. */
  login?: 'token' | 'password' | 'plugin';
  /** The program of an `exec` login, and the API version that it is asked to speak. */
  plugin?: { command: Required<Sourced<string>>; apiVersion: Required<Sourced<string>> };
  user?: Sourced<string> & { defined: boolean };
}

export const kubeconfigFile: Digest<string, Kubeconfig> = { id: 'kubeconfig', compute: readKubeconfig };

function readKubeconfig(files: Files, path: string): Kubeconfig {
  const file = files.read(path);
  const refused = (problem: string, source: Evidence = { path }): Kubeconfig => ({ path, fault: { problem, source } });
  if (file.text === undefined) return { ...refused(file.problem), missing: file.missing };
  if (file.text.trim() === '') return refused('is empty');
  if (file.text.includes('\0')) return refused('holds zero bytes, as after a crash');
  const yaml = parseLeniently(path, file.text).file;
  if (yaml.error && yaml.document.errors[0]?.code !== 'MULTIPLE_DOCS')
    return refused(`is not valid YAML (${yaml.error.reason})`, yaml.error.source);
  const data: unknown = yaml.error ? yaml.document.toJS() : yaml.data;
  if (!isRecord(data)) return refused('is no kubeconfig');
  const at = (keys: KeyPath, text?: string): Evidence => ({ path, line: yaml.locate(keys).line, text });
  for (const [key, wanted] of Object.entries({ kind: 'Config', apiVersion: 'v1' })) {
    const value = textOf(data[key]) || wanted;
    if (value !== wanted) return refused(`is no kubeconfig: its ${key} is ${clipped(value, 60)}`, at([key]));
  }
  const malformed = SECTIONS.map((section) => listFault(data, section, yaml)).find(Boolean);
  if (malformed) return { path, fault: malformed };

  const named = (section: Section, name: string): Entry | undefined =>
    entriesOf(data, section, yaml).find((entry) => entry.name === name);
  const undefinedName = (section: Section, name: string, source: Evidence): Kubeconfig => {
    const names = entriesOf(data, section, yaml).map((entry) => `"${entry.name}"`);
    const key = section === 'context' ? 'current-context' : section;
    const problem = name ? `names the ${section} "${name}", which it does not define` : `sets no ${key}`;
    return { path, fault: { problem, source, choice: { key, section, names: names.slice(0, 5) } } };
  };
  const current = textOf(data['current-context']);
  const context = named('context', current);
  const clusterName = textOf(context?.fields.cluster);
  const cluster = named('cluster', clusterName);
  if (!context && (current || !cluster)) return undefinedName('context', current, at(['current-context']));
  if (!cluster) return undefinedName('cluster', clusterName, context?.at('cluster', clusterName) ?? { path });
  const userName = textOf(context?.fields.user);
  const user = named('user', userName);
  return {
    path,
    ...describeCluster(files, path, cluster),
    ...(user && describeUser(files, path, user)),
    flow: file.text.match(/^ +client-(?:certificate|key)(?:-data)?: +[\w/"']/gm)?.length !== 2,
    user: { value: userName, source: context?.at('user', userName), defined: user !== undefined },
    fault: clusterFault(cluster) ?? (user && userFault(files, path, user)),
  };
}

/** The secrets of a kubeconfig that loads. They are for a probe alone, and go no further. */
export function loginOf(files: Files, path: string): Login {
  const yaml = parseLeniently(path, files.read(path).text ?? '').file;
  const data: unknown = yaml.data ?? yaml.document.toJS();
  if (!isRecord(data)) return {};
  const named = (section: Section, name: unknown): Entry | undefined =>
    entriesOf(data, section, yaml).find((entry) => entry.name === textOf(name));
  const user = named('user', named('context', data['current-context'])?.fields.user);
  if (!user) return {};
  const [cert, key] = ['client-certificate', 'client-key'].map((field) => materialOf(files, path, user, field)[1]);
  const tokenFile = textOf(user.fields.tokenFile);
  const saved = tokenFile && files.read(posix.resolve(posix.dirname(path), tokenFile)).text?.trim();
  return { cert, key, token: saved || textOf(user.fields.token) || undefined };
}

function describeCluster(files: Files, path: string, cluster: Entry): Partial<Kubeconfig> {
  const setting = (field: string): Sourced<string> | undefined => {
    const value = redact(textOf(cluster.fields[field]));
    return value ? { value, source: cluster.at(field, value) } : undefined;
  };
  const [authority, text] = materialOf(files, path, cluster, 'certificate-authority');
  const insecure = cluster.fields['insecure-skip-tls-verify'] === true;
  return {
    server: setting('server'),
    serverName: setting('tls-server-name')?.value,
    proxyUrl: setting('proxy-url'),
    insecure: insecure ? cluster.at('insecure-skip-tls-verify', 'true') : undefined,
    authority,
    trusted: encodedCertificates(text ?? ''),
  };
}

function describeUser(files: Files, path: string, user: Entry): Partial<Kubeconfig> {
  const { token, tokenFile, username, exec, 'auth-provider': provider } = user.fields;
  const plugin = exec || provider ? 'plugin' : undefined;
  const ofExec = (field: string): Required<Sourced<string>> => ({
    value: clipped(redact(textOf(isRecord(exec) ? exec[field] : '')), 200),
    source: user.at('exec'),
  });
  return {
    certificate: materialOf(files, path, user, 'client-certificate')[0],
    key: materialOf(files, path, user, 'client-key')[0],
    login: token || tokenFile ? 'token' : username ? 'password' : plugin,
    plugin: isRecord(exec) ? { command: ofExec('command'), apiVersion: ofExec('apiVersion') } : undefined,
  };
}

function materialOf(files: Files, kubeconfig: string, { fields, at }: Entry, field: string): [Material?, string?] {
  const [embedded, named] = [textOf(fields[`${field}-data`]), textOf(fields[field])];
  if (embedded) {
    const text = Buffer.from(embedded, 'base64').toString();
    return [{ label: `${field}-data in ${kubeconfig}`, source: at(`${field}-data`), pem: parsePem(text) }, text];
  }
  if (!named) return [];
  // Someone who forgets "-data" has put the secret itself here.
  if (named.length > 200 || named.includes('-----')) {
    const pem = { problem: `holds data, where a path belongs (use ${field}-data)`, missing: true };
    return [{ label: `${field} in ${kubeconfig}`, source: at(field), pem }];
  }
  const path = posix.resolve(posix.dirname(kubeconfig), named);
  const place = { label: path, path, source: at(field, named) };
  try {
    const file = files.read(path);
    return [{ ...place, pem: file.text === undefined ? file : parsePem(file.text) }, file.text];
  } catch (error) {
    // The server's name is of use even so.
    if (error instanceof CannotLook) return [{ ...place, hidden: error.message }];
    throw error;
  }
}
