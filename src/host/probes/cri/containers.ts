import { redact } from '../../../model/redact.ts';
import { clipped } from '../../../model/text.ts';
import type { Probe } from '../../host.ts';
import { type Call, criVersion } from './client.ts';
import { asking } from './connection.ts';
import { mapEntries } from './protobuf.ts';
import { unlessRefused } from './runtime-settings.ts';

export interface ContainersQuestion {
  socket: string;
  timeoutMs: number;
  /** `pod` is the name in the manifest, to which the kubelet adds the node's. */
  containers: { namespace: string; pod: string; name: string; image: string }[];
}

/** Times are in milliseconds since the epoch. */
export interface Exit {
  status: number;
  created: number;
  finished: number;
  /** How many containers of this pod and name came before it. */
  restarts: number;
  /** The runtime's own words, such as `OOMKilled`. */
  reason: string;
  message: string;
  logPath: string;
}

export interface ContainerState {
  /** Undefined if the runtime would not say. */
  hasImage?: boolean;
  /** Whether the latest container runs, or is about to. */
  runs: boolean;
  /** Of the latest container, if that has ended. */
  exit?: Exit;
}

const EXITED = 2;
const NANOSECONDS_PER_MS = 1e6;

/** The state of some static pods' containers, in the order of the question. */
export const containerStates: Probe<ContainersQuestion, ContainerState[]> = {
  id: 'container-states',
  run: ({ socket, timeoutMs, containers }, signal) =>
    asking(socket, timeoutMs, signal, async (grpc) => {
      const cri = await criVersion(grpc);
      if (!cri) throw new Error('it has no CRI');
      return Promise.all(
        containers.map(async (container) => {
          const request = { 1: { 1: container.image } };
          const image = await unlessRefused(grpc(`/runtime.${cri.api}.ImageService/ImageStatus`, request));
          return { hasImage: image && image.messages(1).length > 0, ...(await latest(cri.call, container)) };
        }),
      );
    }),
};

async function latest(
  call: Call,
  { namespace, pod, name }: ContainersQuestion['containers'][number],
): Promise<ContainerState> {
  const labels = mapEntries({ 'io.kubernetes.pod.namespace': namespace, 'io.kubernetes.container.name': name });
  const [newest] = (await call('ListContainers', { 1: { 4: labels } }))
    .messages(1)
    .filter((container) => container.entry(8, 'io.kubernetes.pod.name')?.startsWith(`${pod}-`))
    .sort((one, other) => other.number(7) - one.number(7));
  if (newest?.number(6) !== EXITED) return { runs: newest !== undefined };
  // The kubelet may have removed it since.
  const status = (await unlessRefused(call('ContainerStatus', { 1: newest.text(1) })))?.message(1);
  const exit = status && {
    status: status.number(7),
    created: Math.round(status.number(4) / NANOSECONDS_PER_MS),
    finished: Math.round(status.number(6) / NANOSECONDS_PER_MS),
    restarts: status.message(2).number(2),
    reason: status.text(10),
    message: clipped(redact(status.text(11)), 400),
    logPath: status.text(15),
  };
  return { runs: false, exit };
}
