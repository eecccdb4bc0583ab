import { type Call, Refusal } from './client.ts';
import type { Message } from './protobuf.ts';

export type CgroupDriver = 'systemd' | 'cgroupfs';

/** What the running runtime says of itself. The rest of its config may hold secrets, and goes no further. */
export interface RunningSettings {
  /** Its answer to a kubelet that asks. */
  reportedDriver?: CgroupDriver;
  /** What its default handler really uses. containerd may report the driver of another, or a guess. */
  driver?: CgroupDriver;
  sandboxImage?: string;
}

interface StatusConfig {
  sandboxImage?: string;
  systemdCgroup?: boolean;
  containerd?: { defaultRuntimeName?: string; runtimes?: Record<string, { options?: object | null }> };
}

export async function runningSettings(call: Call, signal: AbortSignal): Promise<RunningSettings> {
  const [answer, status] = await Promise.all([
    unlessRefused(call('RuntimeConfig', {}, signal)),
    unlessRefused(call('Status', { 1: true }, signal)),
  ]);
  const reportedDriver = answer?.messages(1).map((linux) => (linux.number(1) === 0 ? 'systemd' : 'cgroupfs'))[0];
  const config = verboseInfo<StatusConfig>(status, 'config');
  return { reportedDriver, driver: containerdDriver(config) ?? reportedDriver, sandboxImage: config.sandboxImage };
}

/** Verbose answers carry JSON in their second field, in a shape that each runtime chooses. */
export function verboseInfo<Shape>(answer: Message | undefined, key: string): Partial<Shape> {
  try {
    return JSON.parse(answer?.entry(2, key) ?? '{}') ?? {};
  } catch {
    return {};
  }
}

export function unlessRefused<T>(answer: Promise<T>): Promise<T | undefined> {
  return answer.catch((error) => (error instanceof Refusal ? undefined : Promise.reject(error)));
}

function containerdDriver({ containerd, systemdCgroup }: StatusConfig): CgroupDriver | undefined {
  const handler = containerd?.runtimes?.[containerd.defaultRuntimeName ?? ''];
  if (!handler) return undefined;
  if (systemdCgroup) return 'systemd';
  const options = Object.entries(handler.options ?? {});
  // Up to 1.4 the options are shown as {}, whatever they are.
  if (handler.options && options.length === 0) return undefined;
  return options.some(([key, value]) => key.toLowerCase() === 'systemdcgroup' && value) ? 'systemd' : 'cgroupfs';
}
