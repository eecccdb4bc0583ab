import { Broken, CannotLook, NotApplicable } from '../../model/errors.ts';
import { type Evidence, place, type Sourced } from '../../model/evidence.ts';
import { type FactContext, factFamily } from '../fact.ts';
import type { Program } from '../programs/finder.ts';
import { type Argument, type Environment, isOpaque } from '../syntax/argument.ts';
import { environmentOf } from '../systemd/environment.ts';
import type { Unit } from '../systemd/unit.ts';
import { runningPath, wrappedIn } from './compiled-wrapper.ts';
import { type Ending, searchPath } from './follow.ts';
import type { Preparation } from './preparations.ts';
import { startupOf } from './startup.ts';

/** How a daemon will be started, behind all of its wrappers. */
export interface Launch {
  unit: Unit;
  /** It may have a fault, which `binaries` reports. Its arguments hold all the same. */
  program: Program;
  /** A value may be opaque (`--node-ip=$(hostname -i)`), a flag's name never. */
  args: Argument[];
  /** Why `args` is not complete. Only `visibleLaunchOf` gives such a launch. */
  hidden?: CannotLook;
  environment: Environment;
  /** The daemon's PATH. No source means systemd's default. */
  path: Sourced<string[]>;
  /** The line behind which a wrapper may have put folders on `path` that cannot be seen. */
  unseenPath?: Evidence;
  /** What relative paths in its arguments start from. */
  workingDirectory: string;
  preparations: Preparation[];
}

const RELATIVE_PATH_FLAG = /(?:config|-dir|-file|-path)[= ][\w.]/;

/** Does not apply without such a unit, and is unknown behind a wrapper that could not be followed. */
export const launchOf = factFamily(async ({ get }, name): Promise<Launch> => whole(await get(visibleLaunchOf(name))));

export function whole(launch: Launch): Launch {
  if (launch.hidden) throw launch.hidden;
  return launch;
}

/** The same, but content with the arguments that can be seen. They show what is there, never what is absent. */
export const visibleLaunchOf = factFamily(async (context, name): Promise<Launch> => {
  const { get } = context;
  const { service, refusal, ending, programs, preparations } = await get(startupOf(name));
  if (refusal) throw new Broken('units', `${name} cannot start`);
  if (!ending) throw new NotApplicable(`${name} is not installed`);
  if (!ending.daemon) {
    const wrapper = programs.at(-1)?.program;
    if (wrapper?.fault) throw new Broken('binaries', `${wrapper.name} cannot run`);
    throw wrapper?.gap ?? new CannotLook(`the command line of ${name} is not known: ${ending.reason}`);
  }
  const { daemon, args, environment, folder } = ending;
  const isHidden = (at: number): boolean =>
    isOpaque(args[at]?.value.split('=')[0] ?? '') && !/^--?[\w-]+$/.test(args[at - 1]?.value ?? '');
  const firstHidden = args.find((_, at) => isHidden(at));
  const uncaptured = (await get(environmentOf(name))).files.find((file) => file.uncaptured);
  const why = uncaptured ? `may lie in ${uncaptured.path}, which was not captured` : 'are only known at run time';
  if (isOpaque(folder) && args[0] && RELATIVE_PATH_FLAG.test(args.map(({ value }) => value).join(' '))) {
    const reason = `${name} is given a relative path, and its working directory is only known at run time`;
    throw new CannotLook(`${reason} (${place(args[0].source)})`);
  }
  return {
    unit: service.unit,
    program: daemon,
    // A word after a hidden one may be that flag's value.
    args: args.filter(({ value }, at) => !isHidden(at) && (value.startsWith('-') || !isHidden(at - 1))),
    hidden: firstHidden && new CannotLook(`some arguments of ${name} ${why} (${place(firstHidden.source)})`),
    environment,
    ...(await pathOf(context, name, ending)),
    workingDirectory: isOpaque(folder) ? '/' : folder,
    preparations,
  };
});

/** Where the files do not show the whole PATH, the running daemon does. A script may have changed since it started. */
async function pathOf(
  context: FactContext,
  name: string,
  { daemon, environment, unseenEnvironment }: Extract<Ending, { args: unknown }>,
): Promise<Pick<Launch, 'path' | 'unseenPath'>> {
  const path = { value: searchPath(environment), source: environment.get('PATH')?.lines[0] };
  const home = wrappedIn(context.host, daemon);
  const unseenPath = path.value.some(isOpaque) ? path.source : unseenEnvironment;
  if (!unseenPath && !home) return { path };
  const running = await runningPath(context, name);
  const value = [...new Set([...(running.path?.split(':') ?? []), ...path.value])];
  const isSeen = !home || (running.path && running.program?.startsWith(`${home}/`));
  return {
    path: { ...path, value },
    unseenPath: unseenPath ?? (isSeen ? undefined : { path: daemon.path ?? daemon.name }),
  };
}
