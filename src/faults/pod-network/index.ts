import { posix } from 'node:path';
import { type Fact, type FactContext, optional } from '../../facts/fact.ts';
import { layout } from '../../facts/installer/layout.ts';
import { kubeletUnit } from '../../facts/kubelet/launch.ts';
import { runOf } from '../../facts/kubelet/running.ts';
import { stage } from '../../facts/kubelet/stage.ts';
import { changedSince } from '../../facts/node/last-run.ts';
import { type PodNetwork, podNetwork, STOCK_NETWORKS } from '../../facts/runtime/cni.ts';
import { DEFAULT_CNI_CONFIGS } from '../../facts/runtime/cni-directories.ts';
import { cniFile } from '../../facts/runtime/cni-file.ts';
import { cniSettings } from '../../facts/runtime/cni-settings.ts';
import { runtime } from '../../facts/runtime/selection.ts';
import { statusOfRuntime } from '../../facts/runtime/status.ts';
import { ifCaptured } from '../../host/host.ts';
import { place } from '../../model/evidence.ts';
import { replaceText, restart } from '../../model/fix.ts';
import type { Observed } from '../../model/observation.ts';
import type { Problem } from '../../model/problem.ts';
import { badSubnets, coveredApiServer, staleBridge, usedUpLeases } from './addresses.ts';
import { unknownVersion } from './version.ts';
import { NO_NETWORK, STOPS_PODS } from './wording.ts';

const ADD_ON_DIRECTORIES = [DEFAULT_CNI_CONFIGS, '/etc/kubernetes/cni/net.d'];
/** An add-on's pod must be scheduled and pulled before it writes its network. */
const ADD_ON_USUAL_MS = 60_000;
const ADD_ON_LATEST_MS = 600_000;
/** The runtime notices a new file within this time. */
const RELOAD_MS = 15_000;

/** What would stop the first pod, beyond a file that does not load and a plugin that is missing. */
export const firstPodFaults: Fact<Observed<Problem>[]> = async (context) => {
  const { host, get } = context;
  const network = await get(podNetwork);
  const { chosen } = network;
  const settings = chosen && (await get(optional(() => host.digest(cniSettings, chosen.path))));
  const rules: Fact<Observed<Problem>[]>[] = settings
    ? [unknownVersion, badSubnets, staleBridge, coveredApiServer, usedUpLeases].map(
        (rule) => () => rule(context, settings, network),
      )
    : [() => unreadNetwork(context, network)];
  const found = await Promise.all([...rules, () => notReady(context, network)].map((rule) => get(optional(rule))));
  return found.flatMap((problems) => problems ?? []);
};

async function unreadNetwork({ host, get }: FactContext, { directories, files }: PodNetwork): Promise<Problem[]> {
  // On OKD, Multus writes the runtime's file only after the add-on has written its own elsewhere.
  if (files.length > 0 || (await get(layout)) === 'okd') return [];
  const { value: read, source } = directories.configs;
  const unread = ADD_ON_DIRECTORIES.filter((directory) => directory !== posix.resolve('/', read))
    .flatMap((directory) => (ifCaptured(() => host.list(directory)) ?? []).map((name) => `${directory}/${name}`))
    .filter((path) => /\.(?:conf|conflist|json)$/.test(path))
    .find((path) => {
      const file = host.digest(cniFile, path);
      return file.plugins?.some(({ type }) => type !== 'loopback') && !STOCK_NETWORKS.includes(file.name);
    });
  if (!unread) return [];
  const [directory, { unit }] = [posix.dirname(unread), await get(runtime)];
  return [
    {
      cause: 'cni-config-unread',
      summary: `the pod network lies in ${directory}, which the runtime does not read`,
      message: `The node will stay NotReady. ${NO_NETWORK}: the runtime looks for a network in ${read} alone, and so misses ${unread}.`,
      evidence: [source, { path: unread }],
      fix: {
        text: `Set the runtime's CNI config directory to ${directory}${source ? ` in ${place(source)}` : ''}, and restart it.`,
        steps: source && [replaceText(source, read, directory), restart(unit)],
        alternatives: [`Have the network add-on write to ${read}.`],
      },
    },
  ];
}

/** The runtime's own word, on a node whose kubelet has given an add-on time to come. */
async function notReady({ host, get }: FactContext, network: PodNetwork): Promise<Observed<Problem>[]> {
  const { since } = await get(runOf(await get(kubeletUnit)));
  if (!since || (await get(stage)) !== 'joined') return [];
  const [{ networkTrouble }, { unit, socket }] = await Promise.all([get(statusOfRuntime), get(runtime)]);
  const { chosen, files, directories } = network;
  const directory = directories.configs.value;
  const paths = [directory, ...files.map(({ path }) => path)];
  const changedWithin = (ms: number): boolean => changedSince(host, paths, host.now().getTime() - ms) !== undefined;
  if (!networkTrouble || changedWithin(RELOAD_MS) || (files.length === 0 && since.age < ADD_ON_USUAL_MS)) return [];
  const line = { path: socket, text: `NetworkReady=false: ${networkTrouble}` };
  const isLate = files.length > 0 ? since.age >= ADD_ON_USUAL_MS : since.age >= ADD_ON_LATEST_MS;
  const cause = chosen ? 'cni-config-not-loaded' : 'cni-config-missing';
  const owners = ['cni-config-invalid', 'cni-config-unread', 'cni-plugin-missing'];
  return [
    {
      ...(isLate && STOPS_PODS),
      cause,
      basis: 'seen',
      message: `The node is NotReady. ${NO_NETWORK}: the runtime says that its network is not ready${files.length === 0 ? `, and ${directory} holds none` : ''}.`,
      observed: networkTrouble,
      evidence: [{ path: chosen?.path ?? directory }, line],
      fix: chosen && {
        text: `Restart the runtime, which no longer watches ${directory} if that was removed while it ran. If the error stays, correct ${chosen.path}.`,
        steps: [restart(unit)],
      },
      transient: true,
      observations: [{ kind: 'logged', line, explainedBy: ({ finding }) => owners.includes(finding.cause ?? '') }],
    },
  ];
}
