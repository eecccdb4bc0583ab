import type { Evidence, Sourced } from '../../model/evidence.ts';
import type { Fact } from '../fact.ts';
import type { CniDirectories } from './cni-directories.ts';
import type { Daemon, RuntimeKind } from './daemon.ts';
import type { ImageName, ImageSource } from './image-sources.ts';

export type Driver = 'systemd' | 'cgroupfs';

/** A runtime's side of the cgroup driver. */
export interface RuntimeDriver extends Sourced<Driver> {
  /** What it answers a kubelet that asks. Undefined if this release cannot answer. */
  reported?: Driver;
  /** Its config alone shows that this release answers, so that its version need not be known. */
  surelyReports?: boolean;
  /** The line that keeps it from using cgroups at all. */
  cgroupsOff?: Evidence;
}

/** A socket that a runtime will serve. */
export interface Listener extends Sourced<string> {
  /** The socket unit that holds it, under socket activation. */
  activator?: string;
}

export interface ConfigOverview {
  /** The effective settings that decide whether a pod starts. */
  settings: Record<string, Sourced<unknown> | undefined>;
  /** In the order in which they apply. */
  configFiles: string[];
  /** Where it keeps images and containers. */
  dataFolders: Sourced<string>[];
}

export interface Pulling {
  /** The one that its config names, or else this release's own, where that is known. */
  pauseImage?: Sourced<string>;
  /** In the order in which it tries them. */
  sourcesOf(image: ImageName): ImageSource[];
}

/** All that is known of one kind of container runtime. What can be wrong with it is its `RuntimeFaults`. */
export interface Runtime extends Daemon {
  /** `docker` is Docker's own API, which only a kubelet with dockershim speaks. */
  protocol: 'cri' | 'docker';
  /** The daemon that makes the containers and owns the config, where this one only passes calls on. */
  engine?: Daemon;
  /** Matches an endpoint that was meant for it, even a misspelt one. */
  endpointHint: RegExp;
  /** Those that are installed only as its parts, and so are not the kubelet's choice beside it. */
  parts?(awaitsKubeadm: boolean): readonly RuntimeKind[];
  /** It loads the br_netfilter module by itself. */
  loadsBridgeFilter?: boolean;
  configDirectories: readonly string[];
  /** Undefined where a fault of its own hides them: a config that cannot be loaded, or a missing socket unit. */
  listeners: Fact<Listener[] | undefined>;
  overview: Fact<ConfigOverview>;
  driver: Fact<RuntimeDriver>;
  cni: Fact<CniDirectories>;
  /** The image that its config names for sandboxes. A runtime without this is given no trial pod. */
  sandboxImage?: Fact<string | undefined>;
  /** Absent where it is not known how it pulls. */
  pulling?: Fact<Pulling>;
}
