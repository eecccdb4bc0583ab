import type { CauseId } from '../../model/causes/index.ts';
import type { Setting, SettingKey } from '../../model/fix.ts';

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
  /**
   * The installer's own settings that an upgrade leaves out of this file. A release of Kubernetes here means that only
   * the step to that one does. What a user has set through the installer comes back, and so is not listed.
   */
  atUpgrade?: Partial<Record<SettingKey, 'always' | `1.${number}`>>;
}

/** How the installer upgrades a node. */
export interface Upgrading {
  /** A subject, as in "kubeadm upgrade drops ...". */
  by: string;
  /** A sentence on what it takes for that to happen. */
  provided: string;
  /** The most minor releases that it supports in one step. */
  mostMinors?: number;
  /** Problems that a new kubelet alone would have, each with what the installer does about it. */
  prevents?: Partial<Record<CauseId, string>>;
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
  upgrading?: Upgrading;
}

/** The release from which an upgrade leaves the setting out of the file, if it does. */
export function droppedAt({ atUpgrade }: OwnedFiles, { key, entry }: Setting): string | undefined {
  return atUpgrade?.[key] ?? atUpgrade?.[`${key}.${entry}`];
}

/** For the flags, without their dashes, that an installer stops writing before the kubelet refuses them. */
export function ownFlags(...names: string[]): OwnedFiles['atUpgrade'] {
  return Object.fromEntries(names.map((name) => [`flag.${name}`, 'always']));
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
