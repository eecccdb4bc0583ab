import { sizeText } from '../../model/limits.ts';
import { listed } from '../../model/text.ts';
import type { Setup } from './additions.ts';
import { isGzipped } from './carrier.ts';

const KIB = 1024;
const USER_DATA_LIMITS: readonly [clouds: string, bytes: number][] = [
  ['AWS', 16 * KIB],
  // 64 KiB, counted after base64.
  ['OpenStack', 48 * KIB],
  ['Azure', 64 * KIB],
  ['Google Cloud', 256 * KIB],
];

/** What to know about the way the binary travels. It never shows the URL, which may be signed. */
export function carrierNotice({ build, carrier }: Setup): string {
  const binary = `the ${build.architecture} binary with SHA-256 ${build.digest('sha256')}`;
  if (carrier.kind === 'embed') return `The config carries ${binary}.`;
  const duty = `The URL must serve ${binary}${isGzipped(carrier.url) ? ', gzipped' : ''}.`;
  return carrier.kind === 'fetch'
    ? `${duty} If the URL is dead or its content changes, Ignition stops the first boot of every host with this config. With --download-unit the host would boot unchecked instead.`
    : `${duty} If the URL is dead or its content changes, the host still boots, and its kubelet starts unchecked.`;
}

export function sizeNotice(bytes: number): string | undefined {
  const exceeded = USER_DATA_LIMITS.filter(([, limit]) => bytes > limit).map(
    ([cloud, limit]) => `${cloud} (${sizeText(limit)})`,
  );
  if (exceeded.length === 0) return undefined;
  return `At ${sizeText(bytes)} the config is too big for cloud user data on ${listed(exceeded)}. There, serve it over HTTP, and name it under ignition.config.merge in a small config.`;
}
