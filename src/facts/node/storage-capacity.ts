import type { Fact } from '../fact.ts';
import { reservedOf } from '../kubelet/reserved.ts';
import { kubeletSettings } from '../kubelet/settings.ts';
import { watchedSpace } from './file-systems.ts';

/** The bytes of the file system under the kubelet's root directory. Asked only where a fixed amount of it is reserved. */
export const storageCapacity: Fact<number | undefined> = async ({ get }) => {
  if (!(reservedOf(await get(kubeletSettings), 'ephemeral-storage', 0).total > 0)) return undefined;
  return (await get(watchedSpace)).find(({ directory }) => directory.watchedAs === 'nodefs')?.bytes.total;
};
