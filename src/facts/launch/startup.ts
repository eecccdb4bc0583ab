import { shellQuote } from '../../model/text.ts';
import { type FactContext, factFamily } from '../fact.ts';
import { programFinder } from '../programs/finder.ts';
import { type Environment, OPAQUE } from '../syntax/argument.ts';
import { expandCommand } from '../systemd/command.ts';
import { type EnvironmentFile, environmentOf, programFolders } from '../systemd/environment.ts';
import { type Refusal, type Service, serviceNamed } from '../systemd/service.ts';
import { dependenciesOf, lastSetting } from '../systemd/unit.ts';
import { type Ending, Follower, type Trail } from './follow.ts';
import { editsFirst, writesFirst } from './preparations.ts';
import { groundwork } from './systemd-setup.ts';
import { earlierWriter } from './writers.ts';

/** All that happens when systemd starts a service, faults included. Most facts want `launchOf` instead. */
export interface Startup extends Trail {
  service: Service;
  refusal?: Refusal;
  /** Absent when the unit is missing, masked or not loadable. */
  ending?: Ending;
}

/** The daemon's program, where the unit is named otherwise. */
const DAEMONS: Readonly<Record<string, string>> = { docker: 'dockerd', 'cri-docker': 'cri-dockerd', 'cri-o': 'crio' };

/** Units that a node's services commonly follow, and that write no environment files. */
const WRITES_NOTHING =
  /\.(?:target|socket|slice|mount)$|^(?:containerd|crio|docker|cri-docker|firewalld|dbus|rpc-statd|kubelet-preflight)\./;

const LASTING_PROGRAM = /^\/(?!(?:var\/)?run\/)[\w./-]+$/;

export const startupOf = factFamily(async (context, name): Promise<Startup> => {
  const { host, get } = context;
  const service = await get(serviceNamed(name));
  const [start] = service.start;
  if (service.unit.state !== 'found' || service.refusal || !start) {
    return { service, refusal: service.refusal ?? maskRefusal(service), programs: [], preparations: [] };
  }
  const root = ['RootDirectory', 'RootImage'].map((key) => lastSetting(service.settings, 'Service', key)).find(Boolean);
  if (root && root.value !== '/') {
    const ending = { reason: `it sees other files under ${root.key}=${root.value}`, source: root.source };
    return { service, ending, programs: [], preparations: [] };
  }
  const [{ variables: environment, files }, finder] = await Promise.all([get(environmentOf(name)), get(programFinder)]);
  const stem = name.replace(/\.service$/, '');
  const follower = new Follower(host, finder, DAEMONS[stem] ?? stem);
  const [folder, searched] = [workingDirectory(service), programFolders(service.settings)];
  for (const one of await groundwork(context, service)) follower.preparations.push(one);
  for (const command of service.before) {
    follower.prepare(
      { command: expandCommand(command, environment), environment, incomplete: false, folder },
      !command.mayFail,
      searched,
    );
  }
  // systemd stops the daemon again if one of these fails.
  for (const { program, mayFail } of service.after)
    if (!mayFail && LASTING_PROGRAM.test(program.value)) follower.need(program, searched);

  let incomplete = files.some(
    (file) => file.uncaptured || (file.optional && file.problem && writesFirst(follower, file.path)),
  );
  let refusal: Refusal | undefined;
  const lacksValue = expandCommand(start, environment).some(({ variables = [] }) =>
    variables.some((one) => !environment.has(one.name)),
  );
  for (const file of files.filter(({ problem, optional }) => problem && (!optional || lacksValue))) {
    if (await willBeWritten(context, name, file)) incomplete = true;
    else if (!file.optional) refusal ??= missingFileRefusal(file);
  }
  const edited = afterEdits(environment, files, follower);
  const ending = follower.follow(
    {
      command: expandCommand(start, edited, incomplete),
      environment: edited,
      incomplete,
      folder,
    },
    searched,
  );
  return { service, refusal, ending, programs: follower.programs, preparations: follower.preparations };
});

/** systemd reads the environment files anew for `ExecStart=`, so what `ExecStartPre=` writes to them counts. So does `systemctl set-environment`. */
function afterEdits(environment: Environment, files: readonly EnvironmentFile[], trail: Trail): Environment {
  const edited = new Set(files.map(({ path }) => path).filter((path) => editsFirst(trail, path)));
  const after = new Map(environment);
  for (const [name, variable] of environment) {
    if (name !== 'PATH' && edited.has(variable.lines[0]?.path ?? '')) after.set(name, { ...variable, value: OPAQUE });
  }
  for (const { program, args, source } of trail.preparations) {
    if (program !== 'systemctl' || args[0] !== 'set-environment') continue;
    for (const [name = ''] of args.slice(1).map((word) => word.split('=')))
      if (!after.has(name)) after.set(name, { value: OPAQUE, lines: [source] });
  }
  return after;
}

function workingDirectory({ settings }: Service): string {
  const setting = lastSetting(settings, 'Service', 'WorkingDirectory');
  return setting?.value.replace(/^-/, '').replace(/^~$/, '/root') || '/';
}

/** Not by the unit's own `ExecStartPre=`, which needs the file as much as `ExecStart=` does. */
async function willBeWritten(
  context: FactContext,
  name: string,
  { path, optional }: EnvironmentFile,
): Promise<boolean> {
  const earlier = (await context.get(dependenciesOf(name))).filter(
    (one) => one.kind === 'After' && !WRITES_NOTHING.test(one.name),
  );
  // Whatever lies in /run is written anew at each boot, often by a compiled program whose mind we cannot read.
  return (
    (!optional && path.startsWith('/run/') && earlier.length > 0) || Boolean(await earlierWriter(context, name, path))
  );
}

function maskRefusal({ unit }: Service): Refusal | undefined {
  if (unit.state !== 'masked' || !unit.path) return undefined;
  return {
    reason: 'is masked',
    evidence: [{ path: unit.path, text: 'empty, or a link to /dev/null' }],
    fix: `Unmask it. If ${unit.path} was its only unit file, install that file again.`,
    commands: [`systemctl unmask ${unit.path.startsWith('/run/') ? '--runtime ' : ''}${shellQuote(unit.name)}`],
  };
}

function missingFileRefusal({ path, problem, source }: EnvironmentFile): Refusal {
  return {
    reason: `needs the environment file ${path}, which ${problem}`,
    evidence: [source],
    fix: `Restore ${path}. If the service can do without it, write EnvironmentFile=-${path} on line ${source.line} of ${source.path}.`,
  };
}
