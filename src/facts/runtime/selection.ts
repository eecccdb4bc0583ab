import { posix } from 'node:path';
import { ifCaptured } from '../../host/host.ts';
import { Broken, CannotLook, NotApplicable } from '../../model/errors.ts';
import { listed } from '../../model/text.ts';
import { type Fact, type FactContext, optional } from '../fact.ts';
import { enabledUnits } from '../systemd/unit.ts';
import type { RuntimeKind } from './daemon.ts';
import { RUNTIMES } from './index.ts';
import type { Listener, Runtime } from './runtime.ts';
import { socketIdentity } from './sockets.ts';
import { otherServer } from './unmodelled.ts';
import { kubeletHas, type Wanted, wantedRuntime } from './wanted.ts';

export interface ChosenRuntime {
  kind: RuntimeKind;
  unit: string;
  /** For `docker`, the socket of Docker's own API. */
  socket: string;
  listener?: Listener;
}

export interface Selection {
  wanted: Wanted;
  /** Absent when no installed runtime serves the kubelet. */
  runtime?: ChosenRuntime;
  /** In that case, the runtimes that could. */
  installed: ChosenRuntime[];
}

const KINDS = Object.values(RUNTIMES).map(({ kind }) => kind);
const CRI_KINDS = KINDS.filter((kind) => RUNTIMES[kind].protocol === 'cri');

/** The path in an endpoint as the kubelet reads it: after `unix://`, all up to the next slash is a host name. */
export function socketPath(endpoint: string): string | undefined {
  const [, scheme, path] = /^(?:(\w+):(?:\/\/[^/]*)?)?(.*)$/s.exec(endpoint) ?? [];
  return (scheme ?? 'unix').toLowerCase() === 'unix' && path ? posix.resolve('/', path) : undefined;
}

export function kindSuggestedBy(endpoint: string): RuntimeKind | undefined {
  return KINDS.findLast((kind) => RUNTIMES[kind].endpointHint.test(endpoint));
}

export const selection: Fact<Selection> = async (context) => {
  const wanted = await context.get(wantedRuntime);
  const hasDockershim =
    wanted.via === 'dockershim' || (wanted.via === 'undecided' && kubeletHas(wanted.kubelet, 'dockershim') !== false);
  const kinds = hasDockershim ? KINDS : CRI_KINDS;
  if (wanted.via === 'cri' || wanted.via === 'dockershim') {
    const runtime = await serverOf(context, wanted.address.value, wanted.via === 'cri' ? CRI_KINDS : ['docker']);
    if (runtime) return { wanted, runtime, installed: [] };
  }
  const installed = (await Promise.all(kinds.map((kind) => asInstalled(context, kind)))).flat();
  return {
    wanted,
    installed,
    runtime: wanted.via === 'undecided' ? await likeliest(context, installed, wanted.awaitsKubeadm) : undefined,
  };
};

async function serverOf(
  context: FactContext,
  endpoint: string,
  kinds: readonly RuntimeKind[],
): Promise<ChosenRuntime | undefined> {
  const { host, get } = context;
  const socket = socketPath(endpoint);
  if (socket === undefined) {
    if (kinds.includes('docker'))
      throw new NotApplicable(`the kubelet reaches Docker at ${endpoint}, which is not modelled`);
    return undefined;
  }
  const suggested = kinds.length === 1 ? kinds[0] : kindSuggestedBy(socket);
  for (const kind of kinds.toSorted((a, b) => Number(b === suggested) - Number(a === suggested))) {
    const unit = await get(RUNTIMES[kind].installedUnit);
    if (!unit) continue;
    const listeners = await get(optional(RUNTIMES[kind].listeners));
    const listener = listeners?.find(({ value }) => socketIdentity(host, value) === socketIdentity(host, socket));
    // A runtime whose own fault hides its socket gets the benefit of the doubt, so that its fault is the one reported.
    if (listeners ? listener : kind === suggested) return { kind, unit, socket, listener };
  }
  const other = await otherServer(context, socket);
  if (other) throw new NotApplicable(`${socket} is served by ${other}, which the agent does not model`);
  return undefined;
}

async function asInstalled({ get }: FactContext, kind: RuntimeKind): Promise<ChosenRuntime[]> {
  const unit = await get(RUNTIMES[kind].installedUnit);
  if (!unit) return [];
  const [listener] = (await get(optional(RUNTIMES[kind].listeners))) ?? [];
  return [{ kind, unit, socket: listener?.value ?? RUNTIMES[kind].socket, listener }];
}

/** kubeadm takes the runtime that is running, and passes over the containerd that comes with Docker. */
async function likeliest(
  { host, get }: FactContext,
  installed: readonly ChosenRuntime[],
  awaitsKubeadm: boolean,
): Promise<ChosenRuntime | undefined> {
  const enabled = await get(enabledUnits);
  const inUse = installed.filter(
    ({ unit, socket }) => enabled.has(unit) || ifCaptured(() => host.stat(socket).type) === 'socket',
  );
  const running = inUse.length > 0 ? inUse : installed;
  const parts = running.flatMap(({ kind }) => RUNTIMES[kind].parts?.(awaitsKubeadm) ?? []);
  const candidates = running.filter(({ kind }) => !parts.includes(kind));
  if (candidates.length < 2) return candidates[0];
  const names = listed(candidates.map(({ kind }) => RUNTIMES[kind].title));
  if (awaitsKubeadm) throw new NotApplicable(`${names} are installed, and kubeadm has yet to be told which to use`);
  throw new CannotLook(`${names} are installed, and which one the kubelet uses depends on its version and config`);
}

/** The runtime that the kubelet will talk to. */
export const runtime: Fact<ChosenRuntime> = async ({ get }) => {
  const chosen = (await get(selection)).runtime;
  if (!chosen) throw new Broken('runtime-endpoint', 'no installed runtime serves the kubelet');
  return chosen;
};

/** One of the facts of that runtime. */
export function ofRuntime<Name extends 'overview' | 'driver' | 'cni'>(name: Name): Runtime[Name] {
  const fact: Fact<unknown> = async ({ get }) => get<unknown>(RUNTIMES[(await get(runtime)).kind][name]);
  return fact as Runtime[Name];
}

/** The services behind the kubelet's endpoint. The last owns the config. */
export const runtimeUnits: Fact<string[]> = async ({ get }) => {
  const { kind, unit } = await get(runtime);
  const { engine } = RUNTIMES[kind];
  return engine ? [unit, engine.units[0]] : [unit];
};
