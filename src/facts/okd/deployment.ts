import { expandGlob } from '../../host/glob.ts';
import { type Files, ifCaptured } from '../../host/host.ts';
import { type Evidence, locator } from '../../model/evidence.ts';
import type { Fact } from '../fact.ts';
import { seen, textOf } from './files.ts';

/** Where an OSTree deployment came from. */
export interface Origin {
  /** `stock` is Fedora CoreOS as published. `other` is a boot image that does not say, as those of RHCOS and SCOS. */
  kind: 'stock' | 'release' | 'other';
  reference: string;
  source: Evidence;
}

export interface Deployments {
  /** Absent where the kernel's command line was not captured. */
  booted?: Origin;
  /** A deployment of a release's image other than the booted one. */
  waiting?: Origin;
  /** rpm-ostree has prepared a deployment for the next boot. */
  staged?: Evidence;
}

const STAGED = '/run/ostree/staged-deployment';
/** The first that is set tells most. */
const ORIGIN_KEYS = ['custom-url', 'container-image-reference', 'baserefspec', 'refspec'];

export const deployments: Fact<Deployments> = ({ host }) => {
  const link = /(?:^|\s)ostree=(\S+)/.exec(textOf(host, '/proc/cmdline'))?.[1];
  const folder = link && ifCaptured(() => host.stat(link).realPath);
  const booted = folder ? readOrigin(host, `${folder}.origin`) : undefined;
  const others = () => expandGlob(host, '/sysroot/ostree/deploy/*/deploy/*.origin').map((one) => readOrigin(host, one));
  return {
    booted,
    waiting: booted && booted.kind !== 'release' ? others().find((one) => one?.kind === 'release') : undefined,
    staged: seen(host, STAGED) ? { path: STAGED } : undefined,
  };
};

function readOrigin(files: Files, path: string): Origin | undefined {
  const text = textOf(files, path);
  const match = ORIGIN_KEYS.map((key) => new RegExp(`^${key} ?= ?(\\S+)`, 'm').exec(text)).find(Boolean);
  if (!match?.[1]) return undefined;
  return { kind: kindOf(match[1]), reference: match[1], source: locator(path, text)(match.index) };
}

function kindOf(reference: string): Origin['kind'] {
  if (/^fedora:|\/fedora\/fedora-coreos\b/.test(reference)) return 'stock';
  return /^pivot:|@sha256:|^ostree-unverified-registry:/.test(reference) && !reference.includes('oci-archive:')
    ? 'release'
    : 'other';
}
