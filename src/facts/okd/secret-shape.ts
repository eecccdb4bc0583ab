import type { Digest } from '../../host/host.ts';
import { locator } from '../../model/evidence.ts';
import { clipped } from '../../model/text.ts';
import { isRecord } from '../../model/yaml.ts';
import { jsonValue } from '../syntax/json-value.ts';
import { decodeBase64 } from '../system/certificates.ts';

export interface Login {
  /** A host, perhaps with a port and a namespace. */
  registry: string;
  line?: number;
  /** Completes "The entry for REGISTRY ...". */
  flaw?: string;
  /** The flaw is an error to whoever reads the entry. Other flaws make it count as absent. */
  fatal?: boolean;
}

/** All that may be known of a pull secret. `problem` completes "PATH ...". */
export interface SecretShape {
  missing?: boolean;
  problem?: string;
  logins: Login[];
}

const MOST_LOGINS = 1000;

export const secretShape: Digest<string, SecretShape> = {
  id: 'pull-secret',
  compute(files, path) {
    const file = files.read(path);
    return file.text === undefined ? { missing: file.missing, problem: file.problem, logins: [] } : shapeOf(file.text);
  },
};

export function shapeOf(text: string): SecretShape {
  const data = jsonValue(text);
  if (data === undefined) return { problem: syntaxProblem(text), logins: [] };
  // Go matches keys in any letter case.
  const auths = isRecord(data) ? (Object.entries(data).find(([key]) => /^auths$/i.test(key))?.[1] ?? {}) : undefined;
  if (!isRecord(auths)) return { problem: 'is not a JSON object whose "auths" is an object', logins: [] };
  const at = locator('', text);
  const logins = Object.entries(auths)
    .slice(0, MOST_LOGINS)
    .map(([key, entry]) => ({
      registry: clipped(key.replace(/^.*@|^https?:\/\//s, '').replace(/\/(?:v[12]\/?)?$/, ''), 200),
      line: at(Math.max(text.indexOf(`"${key}"`), 0)).line,
      ...flawOf(entry),
    }));
  return { logins };
}

/** The parser's own message would quote the secret. */
function syntaxProblem(text: string): string {
  if (text.trim() === '') return 'is empty, which is not valid JSON';
  if (text.startsWith('\uFEFF')) return 'starts with a byte order mark, which is not valid JSON';
  if (/[\u2018-\u201d]/.test(text)) return 'has typographic quotes, which are not valid JSON';
  if (/^\s*(?:'|\{\s*')/.test(text)) return 'has single quotes, which are not valid JSON';
  return 'is not valid JSON';
}

function flawOf(entry: unknown): Pick<Login, 'flaw' | 'fatal'> {
  if (!isRecord(entry)) return { flaw: 'is not a JSON object', fatal: true };
  const auth = Object.entries(entry).find(([key]) => /^auth$/i.test(key))?.[1] ?? '';
  if (auth === '') return entry.identitytoken ? {} : { flaw: 'has no "auth" value' };
  const decoded = typeof auth === 'string' ? decodeBase64(auth)?.toString() : undefined;
  if (decoded === undefined) return { flaw: 'has an "auth" value that is not base64', fatal: true };
  if (!decoded.includes(':')) return { flaw: 'has an "auth" value that is not the base64 of USER:PASSWORD' };
  return decoded.endsWith('\n') ? { flaw: 'has a line break encoded in its base64, as echo without -n leaves' } : {};
}
