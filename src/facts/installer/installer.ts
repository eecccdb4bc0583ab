import type { Setting } from '../../model/fix.ts';

/** What an installer can be known by. */
export interface Signs {
  /** The `ID` of os-release. */
  osId(): string | undefined;
  /** False where it cannot be seen. */
  has(path: string): boolean;
  /** Whether the kubelet's unit holds this text, in a file below that directory. */
  mentions(text: string, below?: string): boolean;
}

export interface OwnedFiles {
  paths: RegExp;
  /** Completes "NAME writes this file again ...". Absent for a file that it writes only once. */
  rewritten?: string;
  /** Completes "To make the change permanent, ...". */
  permanent?(setting: Setting | undefined): string;
  /** A sentence on what else a change by hand brings. */
  byHand?: string;
  /** Completes "If this is an upgrade: ...", where there is more to say than when it is rewritten. */
  atUpgrade?(setting: Setting | undefined): string;
}

/** How a node gets back what it has lost. */
export interface Recovery {
  /** For the kubelet's config, in whole sentences. */
  config: string;
  /** Completes "To get new credentials, ...". */
  credentials(kubeconfig: string): string;
}

export interface Installer {
  name: string;
  isPresent(signs: Signs): boolean;
  /** The first row that matches counts. */
  owns: readonly OwnedFiles[];
  /** Real paths that nobody can write, whatever the mount table says. */
  readOnly?: RegExp;
  recovery?: Recovery;
}

/** As in `maxPods: 250` or `--node-ip=192.0.2.1`, or only the name where there is no value. */
export function spelt({ key, value }: Setting): string {
  const name = key.slice(key.indexOf('.') + 1);
  const [before, between] = key.startsWith('flag.') ? ['--', '='] : ['', key.startsWith('kubelet.') ? ': ' : ' = '];
  return `${before}${name}${value === undefined ? '' : between + value}`;
}

/** "set maxPods: 250 in PLACE", or "make the same change in PLACE". */
export function changeIn(place: string): (setting: Setting | undefined) => string {
  return (setting) => `${setting?.value === undefined ? 'make the same change' : `set ${spelt(setting)}`} in ${place}`;
}
