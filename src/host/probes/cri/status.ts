// Read-only questions to a runtime that is known to serve CRI. The field numbers are those of k8s.io/cri-api.
import { redact } from '../../../model/redact.ts';
import { clipped } from '../../../model/text.ts';
import type { Probe } from '../../host.ts';
import type { Call } from './client.ts';
import { asking } from './connection.ts';
import { verboseInfo } from './runtime-settings.ts';

export interface CriSocket {
  socket: string;
  /** `v1` or `v1alpha2` */
  api: string;
}

export interface RuntimeStatus {
  /** Why its network is not ready. Absent if it is. */
  networkTrouble?: string;
  /** containerd 2 does not say. */
  sandboxImage?: string;
}

const STATUS_MS = 2000;
const MOST_PAUSE_IMAGES = 5;

export const runtimeStatus: Probe<CriSocket, RuntimeStatus> = {
  id: 'runtime-status',
  run: (cri, signal) =>
    calling(cri, signal, async (call) => {
      const answer = await call('RuntimeService/Status', { 1: true });
      const conditions = answer.message(1).messages(1);
      const network = conditions.find((one) => one.text(1) === 'NetworkReady' && one.number(2) === 0);
      // containerd's condition only says "not initialized", and its last load says why.
      const load = answer.entry(2, 'lastCNILoadStatus');
      const reason = load && load !== 'OK' ? load : network?.text(4) || network?.text(3);
      return {
        networkTrouble: network && clipped(redact(reason || 'it gives no reason'), 400),
        sandboxImage: verboseInfo<{ sandboxImage: string }>(answer, 'config').sandboxImage || undefined,
      };
    }),
};

/** Whether the runtime holds an image, and if not, the pause images that it does hold. */
export const storedImage: Probe<CriSocket & { image: string }, { stored: boolean; others: string[] }> = {
  id: 'stored-image',
  run: ({ image, ...cri }, signal) =>
    calling(cri, signal, async (call) => {
      const status = await call('ImageService/ImageStatus', { 1: { 1: image } });
      if (status.messages(1).length > 0) return { stored: true, others: [] };
      const all = await call('ImageService/ListImages', {}).catch(() => undefined);
      const tags = (all?.messages(1) ?? []).map((one) => one.text(2));
      return { stored: false, others: tags.filter((tag) => /\/pause:/.test(tag)).slice(0, MOST_PAUSE_IMAGES) };
    }),
};

/** Those of host-local's lease files that name no sandbox of the runtime. */
export const staleLeases: Probe<CriSocket & { directory: string; leases: string[] }, string[]> = {
  id: 'stale-leases',
  run: ({ directory, leases, ...cri }, signal, files) =>
    calling(cri, signal, async (call) => {
      // Before the sandboxes are listed, or the lease of a pod that starts meanwhile would look stale.
      const owners = leases.map((lease) => files.read(`${directory}/${lease}`).text);
      const sandboxes = (await call('RuntimeService/ListPodSandbox', {})).messages(1);
      const ids = new Set(sandboxes.map((sandbox) => sandbox.text(1)));
      return leases.filter((_, index) => !ids.has(owners[index]?.split(/\s/)[0] ?? ''));
    }),
};

function calling<T>({ socket, api }: CriSocket, signal: AbortSignal, ask: (call: Call) => Promise<T>): Promise<T> {
  return asking(socket, STATUS_MS, signal, (grpc) =>
    ask((method, request) => grpc(`/runtime.${api}.${method}`, request)),
  );
}
