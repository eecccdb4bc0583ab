import { type FactContext, factFamily } from '../fact.ts';
import { programFinder } from '../programs/finder.ts';
import { OverBudget } from '../shell/budget.ts';
import { type Environment, OPAQUE } from '../syntax/argument.ts';
import { type ExecCommand, expandCommand } from '../systemd/command.ts';
import { type EnvironmentFile, environmentOf, programDirectories } from '../systemd/environment.ts';
import { type LoadError, type Service, serviceNamed } from '../systemd/service.ts';
import { dependenciesOf, lastSetting } from '../systemd/unit.ts';
import { type Ending, Follower, type Trail } from './follow.ts';
import { kubeletUnit } from './kubelet-unit.ts';
import { editsFirst, writesFirst } from './preparations.ts';
import { systemdPreparations } from './systemd-setup.ts';
import { unseenWriter } from './unseen.ts';
import { withUnseenVariables } from './unseen-variables.ts';

/** All that happens when systemd starts a service, faults included. Most facts want `launchOf` instead. */
export interface Startup extends Trail {
  service: Service;
  refusal?: LoadError | { kind: 'environment-file'; file: EnvironmentFile };
  /** Absent when the unit is missing, masked or not loadable. */
  ending?: Ending;
}

/** The daemon's program, where the unit is named otherwise. */
const DAEMONS: Readonly<Record<string, string>> = { docker: 'dockerd', 'cri-docker': 'cri-dockerd', 'cri-o': 'crio' };

/** Units that a node's services commonly follow, and that write no environment files. */
const WRITES_NOTHING =
  /\.(?:target|socket|slice|mount)$|^(?:containerd|crio|docker|cri-docker|firewalld|dbus|rpc-statd|kubelet-preflight)\./;

const PERMANENT_PROGRAM = /^\/(?!(?:var\/)?run\/)[\w./-]+$/;

export const startupOf = factFamily(async (context, name): Promise<Startup> => {
  const service = await context.get(serviceNamed(name));
  const [start] = service.start;
  if (service.unit.state !== 'found' || service.refusal || !start) {
    return { service, refusal: service.refusal, programs: [], preparations: [] };
  }
  const root = ['RootDirectory', 'RootImage'].map((key) => lastSetting(service.settings, 'Service', key)).find(Boolean);
  if (root && root.value !== '/') {
    const ending = { reason: `it sees other files under ${root.key}=${root.value}`, source: root.source };
    return { service, ending, programs: [], preparations: [] };
  }
  try {
    return await followed(context, service, start);
  } catch (error) {
    if (!(error instanceof OverBudget)) throw error;
    return { service, ending: { reason: error.message, source: start.source }, programs: [], preparations: [] };
  }
});

async function followed(context: FactContext, service: Service, start: ExecCommand): Promise<Startup> {
  const { host, get } = context;
  const { name } = service.unit;
  const [{ variables: environment, files }, finder] = await Promise.all([get(environmentOf(name)), get(programFinder)]);
  const stem = name === (await get(kubeletUnit)) ? 'kubelet' : name.replace(/\.service$/, '');
  const follower = new Follower(host, finder, DAEMONS[stem] ?? stem);
  const [folder, searched] = [workingDirectory(service), programDirectories(service.settings)];
  for (const one of await systemdPreparations(context, service)) follower.preparations.push(one);
  for (const command of service.before) {
    follower.prepare(
      { command: expandCommand(command, environment), environment, incomplete: false, folder },
      !command.mayFail,
      searched,
    );
  }
  // systemd stops the daemon again if one of these fails.
  for (const { program, mayFail } of service.after)
    if (!mayFail && PERMANENT_PROGRAM.test(program.value)) follower.need(program, searched);

  let incomplete = files.some(
    (file) => file.uncaptured || (file.optional && file.problem && writesFirst(follower, file.path)),
  );
  let refusal: Startup['refusal'];
  const lacksValue = expandCommand(start, environment).some(({ variables = [] }) =>
    variables.some((one) => !environment.has(one.name)),
  );
  for (const file of files.filter(({ problem, optional }) => problem && (!optional || lacksValue))) {
    if (await willBeWritten(context, name, file)) incomplete = true;
    else if (!file.optional) refusal ??= { kind: 'environment-file', file };
  }
  const edited = await withUnseenVariables(
    context,
    service,
    afterEdits(environment, files, follower),
    follower.preparations,
  );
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
}

/** systemd reads the environment files anew for `ExecStart=`, so what `ExecStartPre=` writes to them counts. */
function afterEdits(environment: Environment, files: readonly EnvironmentFile[], trail: Trail): Environment {
  const edited = new Set(files.map(({ path }) => path).filter((path) => editsFirst(trail, path)));
  const after = new Map(environment);
  for (const [name, variable] of environment) {
    if (name !== 'PATH' && edited.has(variable.lines[0]?.path ?? '')) after.set(name, { ...variable, value: OPAQUE });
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
    (!optional && path.startsWith('/run/') && earlier.length > 0) ||
    Boolean(await unseenWriter(context, { unit: { name } }, path))
  );
}
