import { CannotLook } from '../../model/errors.ts';
import { type Evidence, locator, type Sourced } from '../../model/evidence.ts';
import type { Fact } from '../fact.ts';
import { seen, textOf } from './files.ts';
import { FIRST_BOOT_FILE } from './mechanism.ts';
import { hasMirrors, pullSecretPath, releaseImage } from './release.ts';
import { okdHost } from './role.ts';
import { type Login, type SecretShape, secretShape } from './secret-shape.ts';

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

const BOOTKUBE = '/usr/local/bin/bootkube.sh';
/** From a release or OS image to the closed repository that holds its content. */
const CLOSED_REPOSITORIES: readonly [RegExp, string][] = [
  [/^quay\.io\/openshift-release-dev\//, 'quay.io/openshift-release-dev/ocp-v4.0-art-dev'],
  [/^registry\.ci\.openshift\.org\/ocp\//, 'registry.ci.openshift.org/ocp'],
];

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
