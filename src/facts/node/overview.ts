import type { NodeOverview, ServiceOverview } from '../../model/overview.ts';
import { HIDDEN, redact } from '../../model/redact.ts';
import type { Version } from '../../model/version.ts';
import { attempt, type Fact, type FactContext, optional } from '../fact.ts';
import { kubeletLaunch, kubeletUnit, kubeletVersion } from '../kubelet/launch.ts';
import { kubeletSettings } from '../kubelet/settings.ts';
import { FIELDS } from '../kubelet/tables/fields.ts';
import { type Launch, launchOf } from '../launch/launch.ts';
import { versionOf } from '../programs/version.ts';
import { runtimeOverview } from '../runtime/overview.ts';
import { runtime } from '../runtime/selection.ts';
import { type Argument, shown } from '../syntax/argument.ts';
import { unitNamed } from '../systemd/unit.ts';
import { clusterOverview } from './cluster-overview.ts';
import { identity } from './identity.ts';

/** Shown even when they are left at their defaults, as those defaults cause most surprises. */
const ALWAYS_SHOWN = ['cgroupDriver', 'containerRuntimeEndpoint', 'failSwapOn', 'protectKernelDefaults', 'resolvConf'];

type Shown = [key: string, ServiceOverview['settings'][string]];

interface Parts {
  launch: Fact<Launch>;
  version: Fact<Version>;
  settings: Fact<Shown[]>;
}

const kubeletParts: Parts = {
  launch: kubeletLaunch,
  version: kubeletVersion,
  async settings({ get }) {
    const settings = await get(kubeletSettings);
    const defaults = await Promise.all(ALWAYS_SHOWN.map((key) => get(optional(() => settings.get(key)))));
    return [
      ...ALWAYS_SHOWN.flatMap((key, at): Shown[] => (defaults[at]?.value === undefined ? [] : [[key, defaults[at]]])),
      ...settings.entries().map(([key, { value, source }]): Shown => {
        // A zero means something in a flag, in a drop-in, and in a field that Go keeps as a pointer.
        const isUnset = source?.path === settings.configFile && !FIELDS.get(key)?.type.startsWith('*') && isZero(value);
        return [key, { value, source, ...(isUnset && { unset: true }) }];
      }),
    ];
  },
};

function isZero(value: unknown): boolean {
  return value === 0 || value === '' || value === '0' || value === '0s';
}

export const nodeOverview: Fact<NodeOverview> = async (context) => {
  const chosen = await context.get(optional(runtime));
  const runtimeParts = chosen && {
    launch: launchOf(chosen.unit),
    version: async () => versionOf(context, chosen.kind, (await context.get(launchOf(chosen.unit))).program),
    settings: async () => (await context.get(runtimeOverview)).settings,
  };
  return {
    formatVersion: 1,
    host: await context.get(identity),
    cluster: await context.get(clusterOverview),
    kubelet: await serviceOverview(context, await context.get(kubeletUnit), kubeletParts),
    runtime: runtimeParts && (await serviceOverview(context, chosen.unit, runtimeParts)),
  };
};

/** Only the word before it shows that a word is a secret, as in `--token abc`. */
function shownArgument({ value, source }: Argument, at: number, all: readonly Argument[]): Argument {
  const pair = `${all[at - 1]?.value} ${value}`;
  return { value: redact(pair).endsWith(` ${HIDDEN}`) ? HIDDEN : shown(value), source };
}

async function serviceOverview({ get }: FactContext, unit: string, parts: Parts): Promise<ServiceOverview> {
  const [launch, version, settings] = await Promise.all([
    get(attempt(parts.launch)),
    get(attempt(parts.version)),
    get(attempt(parts.settings)),
  ]);
  return {
    unit,
    files: (await get(optional(unitNamed(unit))))?.files.map(({ path }) => path) ?? [],
    program: launch.value?.program.path,
    version: version.value?.text,
    args: launch.value?.args.map(shownArgument) ?? [],
    path: launch.value?.path,
    settings: Object.fromEntries(
      settings.value?.map(([key, { value, source, unset }]) => [key, { value, source, unset }]) ?? [],
    ),
    gaps: [...new Set([launch, version, settings].flatMap(({ gap }) => gap?.message ?? []))],
  };
}
