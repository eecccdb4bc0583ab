import type { Sourced } from '../../model/evidence.ts';
import type { Fact } from '../fact.ts';
import { kubeletUnit } from '../kubelet/launch.ts';
import { seen } from '../okd/files.ts';
import { FIRST_BOOT_FILE } from '../okd/mechanism.ts';
import { hasMirrors, releaseImage } from '../okd/release.ts';
import { okdHost } from '../okd/role.ts';
import { environmentOf } from '../systemd/environment.ts';
import { unitState } from '../systemd/state.ts';
import { parseEndpoint } from './endpoint.ts';

/** The registry that a live OKD host is about to pull its release from, where it must resolve that name itself. */
export const releaseRegistry: Fact<Sourced<string> | undefined> = async ({ host, get }) => {
  const { role } = await get(okdHost);
  if (!host.live || (role !== 'bootstrap' && !seen(host, FIRST_BOOT_FILE))) return undefined;
  if ((await get(unitState(await get(kubeletUnit)))).active === 'active') return undefined;
  const { variables } = await get(environmentOf(await get(kubeletUnit)));
  const proxied = ['HTTPS_PROXY', 'https_proxy'].some((name) => variables.get(name)?.value);
  const image = await get(releaseImage);
  const registry = image && parseEndpoint(image.value);
  if (hasMirrors(host) || proxied || !registry) return undefined;
  return { value: registry.host, source: image.source };
};
