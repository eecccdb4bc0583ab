// Which OSTree deployment a host runs, and which it boots next. All paths are the booted host's.

import type { ChosenDeployment } from '../model/report.ts';
import { expandGlob } from './glob.ts';
import { type Digest, type Files, ifCaptured } from './host.ts';

export const DEPLOYMENT = /\/ostree\/deploy\/[^/\s]+\/deploy\/[\da-f]{64}\.\d+/;

const textOf = (files: Files, path: string): string => ifCaptured(() => files.read(path).text) ?? '';

function directoryAt(files: Files, path: string): string | undefined {
  const entry = ifCaptured(() => files.stat(path));
  return entry?.type === 'directory' ? entry.realPath : undefined;
}

/** The link that `ostree=` names among a kernel's arguments. */
export function bootLink(kernelArguments: string): string | undefined {
  return /(?:^|\s)ostree=(\S+)/.exec(kernelArguments)?.[1];
}

/** The deployments that links such as `/ostree/boot.1/OS/KERNEL/0` lead to. A staged one has no link yet. */
export function linkedDeployments(files: Files, links = '/ostree/boot.[01]/*/*/*'): string[] {
  const paths = ifCaptured(() => expandGlob(files, links)) ?? [];
  return [...new Set(paths.flatMap((path) => directoryAt(files, path) ?? []))];
}

/** The deployment of the boot entry with the highest version, which the boot loader takes by default. */
export function defaultDeployment(files: Files): string | undefined {
  const entries = ifCaptured(() => expandGlob(files, '/boot/loader/entries/ostree-*.conf')) ?? [];
  const version = (entry: string): number => Number(/^version[ \t]+(\d+)/m.exec(entry)?.[1] ?? 0);
  const [first = ''] = entries.map((path) => textOf(files, path)).sort((a, b) => version(b) - version(a));
  const link = bootLink(/^options[ \t].*/m.exec(first)?.[0] ?? '');
  return link && directoryAt(files, link);
}

/**
 * The kernel's `ostree=` link is the last resort: each change to the list of deployments removes it, and the next
 * brings it back, perhaps for another deployment. The mount of /etc names the right one until the host shuts down.
 */
function runningDeployment(files: Files): string | undefined {
  const mounted = /^\S+ \S+ \S+ \S*?(\/(?:ostree|state)\/deploy\/\S+)\/etc \/etc /m;
  const [, directory] = mounted.exec(textOf(files, '/proc/self/mountinfo')) ?? [];
  if (directory) return `/sysroot${directory}`;

  const kernelArguments = textOf(files, '/proc/cmdline');
  const link = bootLink(kernelArguments);
  if (link) {
    const sameKernel = linkedDeployments(files, link.replace(/boot\.[01](\/.*\/)\d+$/, 'boot.[01]$1*'));
    return sameKernel.length === 1 ? sameKernel[0] : directoryAt(files, link);
  }
  // bootc without OSTree names the image by its digest.
  const digest = /(?:^|\s)composefs=\??([\da-f]+)/.exec(kernelArguments)?.[1];
  return digest && `/sysroot/state/deploy/${digest}`;
}

export interface DeploymentDirectories {
  /** The one that runs, or through which a disk is seen. */
  booted?: string;
  next?: string;
}

export const deploymentDirectories: Digest<undefined, DeploymentDirectories> = {
  id: 'deployment-directories',
  compute: (files) => ({ booted: files.deployment?.path ?? runningDeployment(files), next: defaultDeployment(files) }),
};

export const chosenDeployment: Digest<undefined, ChosenDeployment | null> = {
  id: 'chosen-deployment',
  compute: (files) => files.deployment ?? null,
};
