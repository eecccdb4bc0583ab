// The interface of a JavaScript plugin. This file stands alone, and the agent is type-checked against it.

export interface Evidence {
  path: string;
  line?: number;
  text?: string;
}

/** No source means a built-in default. */
export interface Sourced<T> {
  value: T;
  source?: Evidence;
}

export type Effect = 'kubelet' | 'pods' | 'cluster';

export interface Details {
  message?: string;
  evidence?: readonly (Evidence | undefined)[];
  observed?: string;
  expected?: string;
  fix?: string;
  /** Shell commands that carry out the fix. */
  commands?: string[];
  /** It may come right by itself, so `--wait` tries again. */
  transient?: boolean;
  /** Why this failure must not hold the kubelet. */
  neverHolds?: string;
}

export interface Problem extends Details {
  summary: string;
  message: string;
  fix: string;
}

export interface Finding extends Details {
  status: 'fail' | 'warn' | 'unknown' | 'pass' | 'skip';
  summary: string;
  effect?: Effect;
}

/** The inspected host: this machine, a `--root` tree or a snapshot. What it cannot see makes the check `unknown`. */
export interface Host {
  live: boolean;
  now(): Date;
  stat(
    path: string,
  ): { type: 'missing' } | { type: 'file' | 'directory' | 'socket' | 'pipe' | 'device'; mode: number; size: number };
  read(path: string): { text: string } | { text?: undefined; missing: boolean; problem: string };
  readLink(path: string): string | undefined;
  list(path: string): string[];
}

export interface FactContext {
  host: Host;
  get<T>(fact: Fact<T>): Promise<T>;
}

/** Computed on demand, once per run. Where it is not known, the checks that need it are `skip` or `unknown`. */
export type Fact<T> = (context: FactContext) => T | Promise<T>;

export interface Check<Needs extends Record<string, Fact<unknown>> = Record<string, Fact<unknown>>> {
  title: string;
  needs: Needs;
  /** Synchronous, with no I/O. */
  judge(facts: { [Name in keyof Needs]: Awaited<ReturnType<Needs[Name]>> }): Finding | readonly Finding[];
}

export interface Version {
  major: number;
  minor: number;
  patch: number;
  text: string;
}

export interface Launch {
  program: { name: string; path?: string };
  args: { value: string; source: Evidence }[];
  path: Sourced<string[]>;
  environment: ReadonlyMap<string, { value: string }>;
}

export interface KubeletSettings {
  /** The effective value of a config key, such as `maxPods` or `authentication.x509.clientCAFile`. */
  get<T>(key: string): Sourced<T | undefined>;
  /** By its name without dashes. */
  flag(name: string): Sourced<string> | undefined;
  gate(name: string): Sourced<boolean> | undefined;
  /** How to change a key on this host, in the flag or file that decides it. */
  howToSet(key: string, value: unknown): { fix: string; commands?: string[] };
}

export interface Mount {
  device: string;
  point: string;
  type: string;
  options: string[];
  source: Evidence;
}

/** What each of the agent's facts gives. */
export interface FactValues {
  layout: string;
  stage: string;
  hostName: string | undefined;
  kubeletLaunch: Launch;
  kubeletSettings: KubeletSettings;
  kubeletVersion: Version;
  runtime: { kind: 'containerd' | 'crio' | 'docker' | 'cri-dockerd'; unit: string; socket: string };
  runtimeLaunch: Launch;
  runtimeOverview: { settings: [string, Sourced<unknown>][]; configFiles: string[]; dataFolders: Sourced<string>[] };
  cgroupLayout: { version: 1 | 2; controllers: string[] };
  capacity: { onlineCpus: number[]; memoryBytes: number };
  mounts: { all: Mount[]; holding(realPath: string): Mount | undefined };
}

export interface Agent {
  facts: { [Name in keyof FactValues]: Fact<FactValues[Name]> };
  /** The fact, or undefined where it is not known. */
  optional<T>(fact: Fact<T>): Fact<T | undefined>;
  defineCheck<Needs extends Record<string, Fact<unknown>>>(check: Check<Needs>): Check;
  fail(problem: Problem & { effect: Effect }): Finding;
  warn(problem: Problem): Finding;
  pass(observed: string, details?: Details): Finding;
  skip(reason: string): Finding;
  unknown(reason: string, details?: Details): Finding;
}

/** A module's default export. The check takes its id from the file's name. */
export type Plugin = (agent: Agent) => Check;
