import { posix } from 'node:path';
import { type Attempt, attempt, type Fact, type FactContext, optional } from '../../facts/fact.ts';
import { kubeletLaunch } from '../../facts/kubelet/launch.ts';
import { chmodsFirst, remountsFirst, writesFirst } from '../../facts/launch/preparations.ts';
import { type Startup, startupOf } from '../../facts/launch/startup.ts';
import { requireNoInstaller, unseenChmod } from '../../facts/launch/unseen.ts';
import { nodeServices } from '../../facts/node/services.ts';
import { requirePivot } from '../../facts/okd/require-pivot.ts';
import type { ProgramFault } from '../../facts/programs/faults.ts';
import { type Program, programFinder } from '../../facts/programs/finder.ts';
import { libraryFault } from '../../facts/programs/version.ts';
import { RUNTIMES } from '../../facts/runtime/index.ts';
import { SYSTEM_PATH } from '../../host/system-path.ts';
import { CannotLook } from '../../model/errors.ts';
import { place } from '../../model/evidence.ts';
import type { NeededProgram } from '../programs/needed.ts';
import { runtimePrograms } from '../runtime/index.ts';

export interface ProgramReview extends NeededProgram {
  /** Absent for a program that can run. */
  fault?: ProgramFault;
}

/** Every program that the node needs, or for each part of it the reason why that is not known. */
export const programReviews: Fact<Attempt<ProgramReview>[]> = async (context) => {
  const { get, settings } = context;
  const services = attempt(async () => {
    const names = await get(nodeServices);
    await get(requirePivot);
    return names;
  });
  const { value: names, gap } = await get(services);
  if (gap && settings.extraPrograms.length === 0) throw gap;
  const lists: Fact<NeededProgram[]>[] = [
    ...(names ?? []).map(unitPrograms),
    ...(names ? [runtimePrograms] : []),
    extraPrograms,
  ];
  const parts = await Promise.all([...lists, ...(names ?? []).map(unfollowed)].map((list) => get(attempt(list))));
  const owners = await Promise.all((names ?? []).map((name) => get(optional(startupOf(name)))));
  const reviews = new Map<string, Promise<Attempt<ProgramReview>>>();
  for (const needed of parts.flatMap(({ value }) => value ?? [])) {
    const key = needed.program.path ?? needed.program.name;
    if (!reviews.has(key)) reviews.set(key, get(attempt(() => review(context, needed, owners))));
  }
  const blind = parts.flatMap(({ gap }) => (gap instanceof CannotLook ? [{ gap }] : []));
  return [...(await Promise.all(reviews.values())), ...blind];
};

function unitPrograms(name: string): Fact<NeededProgram[]> {
  return async ({ get }) => {
    const startup = await get(startupOf(name));
    const daemon = Object.values(RUNTIMES).find(({ units }) => units.includes(name));
    const isKnownToLoad = daemon && (await get(daemon.servedVersion));
    const isMended = ({ path = '', fault }: Program): boolean =>
      Boolean(writesFirst(startup, path) ?? (fault?.kind === 'noexec' && remountsFirst(startup, fault.point))) ||
      Boolean(chmodsFirst(startup, path));
    return startup.programs
      .filter(({ program }) => !program.fault || !isMended(program))
      .map(({ program, source }) => ({
        program,
        source,
        neededBy: name,
        effect: 'kubelet',
        answersVersion: !isKnownToLoad && program === startup.ending?.daemon,
      }));
  };
}

/** What lies behind a wrapper that could not be followed is not known to be there. */
function unfollowed(name: string): Fact<NeededProgram[]> {
  return async ({ get }) => {
    const { ending, programs } = await get(startupOf(name));
    if (ending && !ending.daemon && !programs.at(-1)?.program.fault)
      throw new CannotLook(`what ${name} runs is not known: ${ending.reason}`);
    return [];
  };
}

const extraPrograms: Fact<NeededProgram[]> = async ({ settings: { extraPrograms: names, binDir }, get }) => {
  if (names.length === 0) return [];
  const [finder, launch] = await Promise.all([get(programFinder), get(optional(kubeletLaunch))]);
  const installerFolder = binDir ?? (launch?.program.path && posix.dirname(launch.program.path));
  const folders = [...new Set([...(installerFolder ? [installerFolder] : []), ...(launch?.path.value ?? SYSTEM_PATH)])];
  return names.map((name) => ({
    program: finder.find(name, folders),
    neededBy: "the config's extra_programs",
    isExtra: true,
    effect: 'pods',
  }));
};

async function review(
  context: FactContext,
  needed: NeededProgram,
  startups: readonly (Startup | undefined)[],
): Promise<ProgramReview> {
  const { program } = needed;
  if (program.gap) throw program.gap;
  const places = program.path ? [program.path] : program.searched.map((one) => posix.join(one, program.name));
  // Any other program is a runtime's, whose units follow the kubelet's in the list.
  const own = startups.filter((one) => one?.service.unit.name === needed.neededBy);
  for (const startup of own.length > 0 ? own : startups.slice(1)) {
    if (!startup || !program.fault) continue;
    const starting = { ...startup, unit: startup.service.unit };
    if (['missing', 'dangling'].includes(program.fault.kind)) await requireNoInstaller(context, starting, places);
    const chmod = program.fault.kind === 'mode' && (await unseenChmod(context, starting, program.path ?? program.name));
    if (chmod) throw new CannotLook(`${program.name} may be made executable before it is run (${place(chmod)})`);
  }
  const fault = program.fault ?? (needed.answersVersion ? await libraryFault(context, program) : undefined);
  return { ...needed, fault };
}
