import type { Evidence } from '../../model/evidence.ts';
import type { Fact } from '../fact.ts';
import { deployments } from './deployment.ts';
import { seen } from './files.ts';
import { releaseImage } from './release.ts';
import { okdHost } from './role.ts';

/** The two places that disagree, where a node has booted another OS image than its machine config names. */
export const osDrift: Fact<(Evidence | undefined)[] | undefined> = async ({ host, get }) => {
  if ((await get(okdHost)).role === 'bootstrap') return undefined;
  const [{ booted, next, staged }, wanted] = await Promise.all([get(deployments), get(releaseImage)]);
  // An update is under way, or an image built in the cluster takes the place of osImageURL.
  if (staged || seen(host, '/etc/machine-config-daemon/currentimage')) return undefined;
  const [running, coming, target] = [booted?.reference, next?.reference, wanted?.value].map(
    (image) => /@sha256:\w+/.exec(image ?? '')?.[0],
  );
  return running && target && ![running, coming].includes(target) ? [booted?.source, wanted?.source] : undefined;
};
