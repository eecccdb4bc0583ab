import { type Fact, optional } from '../fact.ts';
import { writesFirst } from '../launch/preparations.ts';
import { mounts } from '../system/mounts.ts';
import { inUserNamespace, thisNode } from './this-node.ts';

const KMSG = '/dev/kmsg';

/** Completes "/dev/kmsg ...", if the kubelet will not be able to open it. */
export const whyNoKmsg: Fact<string | undefined> = async ({ host, get }) => {
  const { kubelet } = await get(thisNode);
  // A disk that is not running holds only static nodes, which devtmpfs hides at boot. A bundle may hold a few stand-ins.
  const showsDevices =
    (await get(optional(mounts))) && host.list('/dev').some((name) => /^(?:null|zero|console|kmsg)$/.test(name));
  if (!host.live && !showsDevices) return undefined;
  const entry = host.stat(KMSG);
  if (entry.type !== 'missing' || writesFirst(kubelet.launch, KMSG)) return undefined;
  return inUserNamespace(host) && kubelet.gate('KubeletInUserNamespace')?.value ? undefined : entry.problem;
};
