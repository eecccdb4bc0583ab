import { posix } from 'node:path';
import { type Fact, type FactContext, optional } from '../fact.ts';
import { programFinder } from '../programs/finder.ts';
import { Budget } from '../shell/budget.ts';
import { expandCommand } from '../systemd/command.ts';
import { environmentOf } from '../systemd/environment.ts';
import { serviceNamed } from '../systemd/service.ts';
import { enabledUnits, SITE_DIRECTORY, USUAL_KUBELET_UNIT, unitFolders, unitNamed } from '../systemd/unit.ts';
import { Follower } from './follow.ts';
import { CONTAINER_TOOLS, type Preparation } from './preparations.ts';
import { mentions } from './writers.ts';

const MOST_UNITS_READ = 200;
const NEVER_KUBELET = /^(?:systemd-|kubelet-preflight|snap\.)|@\.service$/;
/** As an image, a container's name or a program, and not as part of a path that is mounted. */
const KUBELET_WORD = /^(?:--name=|[^:=]*\/)?(?:kubelet|hyperkube)(?:-amd64|-arm64)?(?:[:@][^/]*)?$/;

/** Programs with a kubelet built in, and their commands that start it. */
const BUILT_IN = {
  k3s: /^(?:server|agent)$/,
  rke2: /^(?:server|agent)$/,
  k0s: /^(?:worker|controller)$/,
  microshift: /^run$/,
};

type Way = 'host' | 'container' | keyof typeof BUILT_IN;

export interface OtherKubeletUnit {
  name: string;
  way: Way;
}

/** The service that runs the kubelet in place of kubelet.service, where that is missing or not enabled. */
export const otherKubeletUnit: Fact<OtherKubeletUnit | undefined> = async (context) => {
  const { get } = context;
  const [usual, enabled, directories] = await Promise.all([
    get(unitNamed(USUAL_KUBELET_UNIT)),
    get(enabledUnits),
    get(unitFolders),
  ]);
  if (usual.state === 'found' && enabled.has(usual.name)) return undefined;
  const own = [...(directories.find(({ path }) => path === SITE_DIRECTORY)?.names ?? [])];
  const likely = directories.flatMap(({ names }) => [...names].filter((name) => /kube|k8s/.test(name)));
  // A distribution's own services are many, and start no kubelet unless their names hint at it.
  const instances = [...enabled].filter((name) => own.includes(name.replace(/@.+\./, '@.')) || /kube|k8s/.test(name));
  const candidates = [...new Set([...own, ...likely, ...instances])]
    .filter((name) => name.endsWith('.service') && name !== usual.name && !NEVER_KUBELET.test(name))
    .filter((name) => enabled.has(name) || usual.state === 'missing')
    .sort((a, b) => Number(enabled.has(b)) - Number(enabled.has(a)));
  const budget = new Budget(context.host);
  for (const name of candidates.slice(0, MOST_UNITS_READ)) {
    const way = await get(optional(() => wayToKubelet(context, name, budget)));
    if (way) return { name, way };
  }
  return undefined;
};

/** The name of the unit that the agent takes for the kubelet's. It may be missing. */
export const kubeletUnit: Fact<string> = async ({ get }) => {
  const other = await get(optional(otherKubeletUnit));
  return other?.way === 'host' ? other.name : USUAL_KUBELET_UNIT;
};

async function wayToKubelet({ host, get }: FactContext, name: string, budget: Budget): Promise<Way | undefined> {
  const service = await get(serviceNamed(name));
  const [start] = service.start;
  if (!start) return undefined;
  const { variables: environment } = await get(environmentOf(name));
  const command = expandCommand(start, environment);
  const program = posix.basename(command[0]?.value ?? '');
  const [builtIn] =
    Object.entries(BUILT_IN).find(([one, verb]) => one === program && command.some(({ value }) => verb.test(value))) ??
    [];
  if (builtIn) return builtIn as Way;
  if (!command.some(({ value }) => mentions(host, value, 'kube'))) return undefined;
  const finder = await get(programFinder);
  const ending = new Follower(host, finder, 'kubelet', budget).follow({
    command,
    environment,
    incomplete: false,
    folder: '/',
  });
  if (ending.daemon || ending.chooses) return 'host';
  const preparations = new Follower(host, finder, name, budget).prepareAll(service, environment);
  const runsIt = ({ program, args }: Preparation): boolean =>
    CONTAINER_TOOLS.includes(program) &&
    args.some((word) => word === 'run' || word === 'start') &&
    args.some((word) => KUBELET_WORD.test(word));
  return preparations.some(runsIt) ? 'container' : undefined;
}
