import { posix } from 'node:path';
import { exists } from '../../host/host.ts';
import { SYSTEM_PATH } from '../../host/system-path.ts';
import type { Evidence } from '../../model/evidence.ts';
import { type Host, ifKnown } from '../fact.ts';
import { Follower, searchPath } from '../launch/follow.ts';
import type { Launch } from '../launch/launch.ts';
import type { Program, ProgramFinder } from '../programs/finder.ts';
import { OPAQUE } from '../syntax/argument.ts';
import { unlessInstalledFirst } from './daemon.ts';
import { at, textsOf } from './syntax/node.ts';
import { parseToml } from './syntax/toml.ts';

/** The program that an OCI runtime hands its work to, and the place that says so. */
export interface Delegate {
  program: Program;
  source: Evidence;
}

export interface Caller {
  host: Host;
  launch: Launch;
  finder: ProgramFinder;
  /** The PATH that it gives to its OCI runtime. */
  path: readonly string[];
}

const NVIDIA = /^nvidia-container-runtime(?:\.cdi|\.legacy)?$/;
const NVIDIA_CONFIG = '/etc/nvidia-container-runtime/config.toml';
/** Each moves the config, the second only in later releases. */
const NVIDIA_CONFIG_VARIABLES = ['XDG_CONFIG_HOME', 'NVIDIA_CTK_CONFIG_FILE_PATH'];
/** Those of all releases together. */
const NVIDIA_DEFAULTS = ['runc', 'crun', 'docker-runc'];

/** What `runtime` surely hands over to, if it is a wrapper and that program cannot run. At most one. */
export function brokenDelegates(caller: Caller, runtime: Program): Delegate[] {
  const { path, format, fault } = runtime;
  if (!path || fault) return [];
  const read = format === 'script' ? behindScript : NVIDIA.test(posix.basename(path)) ? behindNvidia : () => [];
  return ifKnown(() => read(caller, path))
    .map(({ program, source }) => ({ program: unlessInstalledFirst(caller.launch, program), source }))
    .filter(({ program }) => program.fault);
}

function behindScript({ host, launch, finder, path }: Caller, script: string): Delegate[] {
  const source = { path: script };
  const follower = new Follower(host, finder, 'runc');
  const environment = new Map(launch.environment).set('PATH', { value: path.join(':'), lines: [] });
  const command = [script, OPAQUE].map((value) => ({ value, source }));
  const ending = follower.follow({ command, environment, incomplete: false, folder: '/' }, searchPath(environment));
  const last = follower.programs.at(-1);
  // A script that was not followed to its last command may have set another PATH, or taken another way.
  const isEnd = ending.daemon
    ? !ending.unseenEnvironment
    : last?.source === ending.source && last.program.name === 'crun';
  return last && isEnd ? [last] : [];
}

/** It runs the first of its `runtimes` that it finds, on its PATH or in the usual directories. */
function behindNvidia({ host, launch, finder, path }: Caller, program: string): Delegate[] {
  // The GPU Operator installs a wrapper of the same name, which brings a config of its own.
  if (exists(host, `${program}.real`) || NVIDIA_CONFIG_VARIABLES.some((name) => launch.environment.has(name)))
    return [];
  const { root, error } = parseToml(NVIDIA_CONFIG, host.read(NVIDIA_CONFIG).text ?? '', 'lenient');
  if (error) return [];
  const listed = at(root, ['nvidia-container-runtime', 'runtimes']);
  const names = listed ? textsOf(listed).map(({ value }) => value) : NVIDIA_DEFAULTS;
  const tried = names.map((name) => finder.find(name, [...new Set([...path, ...SYSTEM_PATH])]));
  const meant = tried.find(({ name }) => name !== 'docker-runc') ?? tried[0];
  const source = listed?.source ?? { path: program, text: 'hands over to runc or crun' };
  return meant && tried.every(({ fault }) => fault) ? [{ program: meant, source }] : [];
}
