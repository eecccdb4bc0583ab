// What client-go refuses in a kubeconfig's entries.
import { posix } from 'node:path';
import type { Files } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import { clipped } from '../../model/text.ts';
import { isRecord, type YamlFile } from '../../model/yaml.ts';
import { decodeBase64 } from '../system/certificates.ts';
import { type Entry, entriesOf, type Section, textOf } from './kubeconfig-entries.ts';

export interface KubeconfigError {
  /** Completes "KUBECONFIG ...". */
  problem: string;
  source: Evidence;
  kind?: 'exclusive-fields' | 'no-interactive-mode';
  /** A key whose value is none of the names that the file defines. */
  choice?: { key: string; section: string; names: string[] };
}

const EXEC_V1 = 'client.authentication.k8s.io/v1';

/** These stop the whole file from loading, even in an entry that is not in use. */
export function listFault(
  data: Record<string, unknown>,
  section: Section,
  yaml: YamlFile,
): KubeconfigError | undefined {
  const key = `${section}s`;
  const source = (): Evidence => ({ ...yaml.locate([key]), text: undefined });
  if (!Array.isArray(data[key] ?? [])) return { problem: `has ${key} that are not a list`, source: source() };
  const seen = new Set<string>();
  for (const { name, fields, at } of entriesOf(data, section, yaml)) {
    if (seen.has(name)) return { problem: `defines the ${section} "${name}" twice`, source: source() };
    seen.add(name);
    const garbled = ['certificate-authority-data', 'client-certificate-data', 'client-key-data'].find(
      (field) => !decodeBase64(textOf(fields[field])),
    );
    if (garbled) return { problem: `has a ${garbled} that is not valid base64`, source: at(garbled) };
  }
  return undefined;
}

function twice({ fields, at }: Entry, field: string): KubeconfigError | undefined {
  if (!fields[field] || !fields[`${field}-data`]) return undefined;
  return { problem: `sets both ${field} and ${field}-data`, source: at(field), kind: 'exclusive-fields' };
}

export function clusterFault(cluster: Entry): KubeconfigError | undefined {
  if (textOf(cluster.fields.server)) return twice(cluster, 'certificate-authority');
  return { problem: `has no server for the cluster "${cluster.name}"`, source: cluster.at('server') };
}

export function userFault(files: Files, path: string, user: Entry): KubeconfigError | undefined {
  const { fields, at } = user;
  const has = (field: string): boolean => Boolean(fields[field] || fields[`${field}-data`]);
  if (has('client-certificate') && !has('client-key'))
    return { problem: 'has a client certificate, but no client-key', source: at('client-certificate') };
  if (fields.token && (fields.username || fields.password))
    return { problem: 'has both a token and a password', source: at('token'), kind: 'exclusive-fields' };
  if (isRecord(fields.exec) && !(fields.exec.command && fields.exec.apiVersion))
    return { problem: 'has an exec plugin without a command or an apiVersion', source: at('exec') };
  if (isRecord(fields.exec) && fields.exec.apiVersion === EXEC_V1 && !fields.exec.interactiveMode) {
    return {
      problem: `has an exec plugin of ${EXEC_V1} without an interactiveMode`,
      source: at('exec'),
      kind: 'no-interactive-mode',
    };
  }
  const tokenFile = fields.token ? '' : textOf(fields.tokenFile);
  if (tokenFile && files.stat(posix.resolve(posix.dirname(path), tokenFile)).type === 'missing')
    return {
      problem: `names the file ${clipped(tokenFile, 200)} for its token, which does not exist`,
      source: at('tokenFile'),
    };
  return has('client-certificate') ? (twice(user, 'client-certificate') ?? twice(user, 'client-key')) : undefined;
}
