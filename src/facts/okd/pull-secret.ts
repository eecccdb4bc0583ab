import { posix } from 'node:path';
import { type Digest, type Files, ifCaptured } from '../../host/host.ts';
import { CannotLook } from '../../model/errors.ts';
import { type Evidence, locator, type Sourced } from '../../model/evidence.ts';
import { clipped } from '../../model/text.ts';
import { isRecord } from '../../model/yaml.ts';
import { decodeBase64 } from '../cluster/certificates.ts';
import type { Fact } from '../fact.ts';
import { FIRST_BOOT_FILE } from './mechanism.ts';
import { pullSecretPath, releaseImage } from './release.ts';
import { okdHost, seen, textOf } from './role.ts';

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

export interface PullSecret extends SecretShape {
  path: string;
  bootstrap: boolean;
  /** It has yet to pull what it needs to run. */
  installing: boolean;
  image?: Sourced<string>;
  /** The entry that a pull of the release's content will use. */
  used?: Login;
  /** The repository that gives nothing without a login, unless a mirror stands in for it. */
  needsLoginFor?: string;
  /** The line of bootkube.sh that hands the whole file to oc, which decodes every entry. */
  strictReader?: Evidence;
}

const MOST_LOGINS = 1000;
const BOOTKUBE = '/usr/local/bin/bootkube.sh';
/** From a release or OS image to the closed repository that holds its content. */
const CLOSED_REPOSITORIES: readonly [RegExp, string][] = [
  [/^quay\.io\/openshift-release-dev\//, 'quay.io/openshift-release-dev/ocp-v4.0-art-dev'],
  [/^registry\.ci\.openshift\.org\/ocp\//, 'registry.ci.openshift.org/ocp'],
];

const secretShape: Digest<string, SecretShape> = {
  id: 'pull-secret',
  compute(files, path) {
    const file = files.read(path);
    return file.text === undefined ? { missing: file.missing, problem: file.problem, logins: [] } : shapeOf(file.text);
  },
};

export function shapeOf(text: string): SecretShape {
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    return { problem: syntaxProblem(text), logins: [] };
  }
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

export const pullSecret: Fact<PullSecret> = async ({ host, get }) => {
  const [{ role }, path, image] = await Promise.all([get(okdHost), get(pullSecretPath), get(releaseImage)]);
  const shape = host.digest(secretShape, path);
  // Support bundles leave out secrets as they leave out programs.
  if (shape.missing && !host.live && !seen(host, '/usr/bin')) throw new CannotLook(`${path} was not captured`);
  const reference = image?.value ?? '';
  const closed = CLOSED_REPOSITORIES.find(([pattern]) => pattern.test(reference))?.[1];
  const repository = `${closed ?? reference.replace(/@.*|:[^/]*$/, '')}/`;
  const script = role === 'bootstrap' ? textOf(host, BOOTKUBE) : '';
  const reader = /^[^#\n]{0,200}\boc adm release /m.exec(script);
  return {
    ...shape,
    path,
    bootstrap: role === 'bootstrap',
    installing: role === 'bootstrap' || image?.source?.path === FIRST_BOOT_FILE,
    image,
    used: shape.logins
      .filter(({ registry }) => repository.startsWith(`${registry}/`))
      .sort((a, b) => b.registry.length - a.registry.length)[0],
    needsLoginFor: closed && !hasMirrors(host) ? closed : undefined,
    strictReader: reader ? locator(BOOTKUBE, script)(reader.index) : undefined,
  };
};

function hasMirrors(files: Files): boolean {
  const main = '/etc/containers/registries.conf';
  const dropIns = (ifCaptured(() => files.list(`${main}.d`)) ?? []).map((name) => posix.join(`${main}.d`, name));
  return [main, ...dropIns].some((path) =>
    /^[ \t]*(?:\[\[registry\.mirror|mirror\b|prefix\b[^\n]*quay)/m.test(textOf(files, path)),
  );
}
