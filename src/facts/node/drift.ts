import { posix } from 'node:path';
import { type Digest, type Host, ifSeen, isModifiedAfter } from '../../host/host.ts';
import { CannotLook, NotApplicable } from '../../model/errors.ts';
import { redact } from '../../model/redact.ts';
import { type Attempt, attempt, type Fact, type FactContext, optional } from '../fact.ts';
import { kubeletConfigFiles } from '../kubelet/inputs.ts';
import { kubeletUnit } from '../kubelet/launch.ts';
import { runOf } from '../kubelet/running.ts';
import { wrappedIn } from '../launch/compiled-wrapper.ts';
import { type Launch, launchOf } from '../launch/launch.ts';
import { writesFirst } from '../launch/preparations.ts';
import { startupOf } from '../launch/startup.ts';
import { runtimeOverview } from '../runtime/overview.ts';
import { runtimeUnits } from '../runtime/selection.ts';
import { type Argument, isOpaque } from '../syntax/argument.ts';
import { environmentOf } from '../systemd/environment.ts';
import { nodeServices } from './services.ts';

/** How a service that runs, or that systemd has loaded, differs from what is on disk. */
export interface Drift {
  unit: string;
  running: boolean;
  needsReload: boolean;
  /** On disk, and not on the running command line. */
  added: Argument[];
  removed: string[];
  /** The program on disk, if the running one is another. */
  newProgram?: string;
  changedFiles: string[];
}

/** File times are coarser than systemd's. */
const SLACK_MS = 100;
const MOST_PROCESSES = 50;

/** The daemon is the main process, or a descendant where a wrapper does not exec it. */
const runningDaemon: Digest<{ pid: number; names: string[] }, { args: string[]; program?: string } | null> = {
  id: 'running-daemon',
  compute(files, { pid, names }) {
    const read = (path: string): string => ifSeen(() => files.read(path).text) ?? '';
    const family = [String(pid)];
    for (const member of family) {
      const [first = '', ...args] = read(`/proc/${member}/cmdline`).split('\0').slice(0, -1);
      if (names.includes(posix.basename(first))) {
        return { args: args.map(redact), program: ifSeen(() => files.readLink(`/proc/${member}/exe`)) };
      }
      if (family.length < MOST_PROCESSES)
        family.push(...(read(`/proc/${member}/task/${member}/children`).match(/\d+/g) ?? []));
    }
    return null;
  },
};

export const drifts: Fact<Attempt<Drift>[]> = async (context) => {
  const units = await context.get(nodeServices);
  if (!context.host.live) throw new NotApplicable('needs a running host');
  const services = units.filter((unit) => unit.endsWith('.service'));
  return Promise.all(services.map((unit) => context.get(attempt(() => driftOf(context, unit)))));
};

async function driftOf(context: FactContext, unit: string): Promise<Drift> {
  const { host, get } = context;
  const { mainPid, since, needsReload: differs } = await get(runOf(unit));
  const startup = differs ? await get(optional(startupOf(unit))) : undefined;
  // A unit that writes its own drop-in at each start always seems to need a reload.
  const needsReload = differs && !startup?.service.unit.files.some(({ path }) => writesFirst(startup, path));
  const drift: Drift = { unit, running: Boolean(since), needsReload, added: [], removed: [], changedFiles: [] };
  if (!since) return drift;
  const launch = await get(launchOf(unit));
  const { name, realPath } = launch.program;
  const names = [posix.basename(name), posix.basename(realPath ?? name), unit.replace(/\.service$/, '')];
  const daemon = host.digest(runningDaemon, { pid: mainPid, names });
  const changedFiles = (await filesReadAtStart(context, launch)).filter(
    (path) => changedAfter(host, path, since.time + SLACK_MS) && !writesFirst(launch, path),
  );
  if (!daemon) {
    if (needsReload || changedFiles.length > 0) return { ...drift, changedFiles };
    throw new CannotLook(`the process of ${unit} was not found: it may be starting or ending`);
  }
  const [planned, actual] = [new Set(launch.args.map(({ value }) => redact(value))), new Set(daemon.args)];
  const home = wrappedIn(host, launch.program);
  const isSame = daemon.program === realPath || (home && daemon.program?.startsWith(`${home}/`));
  return {
    ...drift,
    changedFiles,
    added: launch.args.filter(({ value }) => !isOpaque(value) && !actual.has(redact(value))),
    removed: [...planned].some(isOpaque) ? [] : daemon.args.filter((word) => !planned.has(word)),
    // The kernel adds " (deleted)" once the file has been replaced.
    newProgram: daemon.program && !isSame ? launch.program.path : undefined,
  };
}

export async function filesReadAtStart({ get }: FactContext, { unit }: Launch): Promise<string[]> {
  const ownConfig = async (): Promise<string[]> => {
    if (unit.name === (await get(kubeletUnit))) return (await get(kubeletConfigFiles)).files.map(({ path }) => path);
    // Docker's config is that of docker.service, also where the kubelet talks to cri-dockerd.
    const owner = (await get(runtimeUnits)).at(-1);
    return unit.name === owner ? (await get(runtimeOverview)).configFiles : [];
  };
  const { files } = await get(environmentOf(unit.name));
  return [
    ...new Set([...[...unit.files, ...files].map(({ path }) => path), ...((await get(optional(ownConfig))) ?? [])]),
  ];
}

function changedAfter(host: Host, path: string, time: number): boolean {
  const entry = host.stat(path);
  return entry.type === 'file' && isModifiedAfter(host, entry, time);
}
