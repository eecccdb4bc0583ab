import { posix } from 'node:path';
import { expandGlob } from '../../host/glob.ts';
import { type Files, ifCaptured } from '../../host/host.ts';
import { bootLink, type DeploymentDirectories, deploymentDirectories } from '../../host/ostree.ts';
import { type Evidence, locator } from '../../model/evidence.ts';
import { type Fact, optional } from '../fact.ts';
import { seen, textOf } from './files.ts';

/** Where an OSTree deployment came from. */
export interface Origin {
  /** `stock` is Fedora CoreOS as published. `other` is a boot image that does not say, as those of RHCOS and SCOS. */
  kind: 'stock' | 'release' | 'other';
  reference: string;
  source: Evidence;
}

export interface Deployments {
  /** Absent where /proc was not captured. */
  booted?: Origin;
  /** The deployment that boots by default, if that is another. */
  next?: Origin;
  /** A deployment of a release's image that a reboot would bring. */
  waiting?: Origin;
  /** rpm-ostree or bootc has prepared a deployment for the next boot. */
  staged?: Evidence;
}

/** OSTree's, and that of bootc without OSTree. */
const STAGED = ['/run/ostree/staged-deployment', '/run/composefs/staged-deployment'];
/** The first that is set tells most. */
const ORIGIN_KEYS = ['custom-url', 'container-image-reference', 'baserefspec', 'refspec'];

export const deployments: Fact<Deployments> = async ({ host, get }) => {
  const { booted: directory, next } = (await get(optional(directories))) ?? byKernelLink(host);
  const booted = directory ? readOrigin(host, originOf(directory)) : undefined;
  const coming = next && next !== directory ? readOrigin(host, originOf(next)) : undefined;
  // Without the boot entries, any other deployment may be the next.
  const candidates = () =>
    next ? [coming] : expandGlob(host, '/sysroot/ostree/deploy/*/deploy/*.origin').map((one) => readOrigin(host, one));
  const staged = await Promise.all(
    STAGED.map((path) => get(optional(() => (seen(host, path) ? { path } : undefined)))),
  );
  return {
    booted,
    next: coming,
    waiting: booted && booted.kind !== 'release' ? candidates().find((one) => one?.kind === 'release') : undefined,
    staged: staged.find(Boolean),
  };
};

const directories: Fact<DeploymentDirectories> = ({ host }) => host.digest(deploymentDirectories, undefined);

/** All that an older snapshot can answer. */
function byKernelLink(files: Files): DeploymentDirectories {
  const link = bootLink(textOf(files, '/proc/cmdline'));
  return { booted: link && ifCaptured(() => files.stat(link).realPath) };
}

function originOf(directory: string): string {
  return directory.includes('/state/deploy/')
    ? `${directory}/${posix.basename(directory)}.origin`
    : `${directory}.origin`;
}

function readOrigin(files: Files, path: string): Origin | undefined {
  const text = textOf(files, path);
  const match = ORIGIN_KEYS.map((key) => new RegExp(`^${key} ?= ?(\\S+)`, 'm').exec(text)).find(Boolean);
  if (!match?.[1]) return undefined;
  return { kind: kindOf(match[1]), reference: match[1], source: locator(path, text)(match.index) };
}

function kindOf(reference: string): Origin['kind'] {
  if (/^fedora:|\/fedora\/fedora-coreos\b/.test(reference)) return 'stock';
  // A boot image's own archive, or one of bootc's base images.
  if (/oci-archive:|\/(?:fedora|centos|rhel|almalinux)-bootc[:@]/.test(reference)) return 'other';
  return /^pivot:|@sha256:|^ostree-unverified-registry:/.test(reference) ? 'release' : 'other';
}
