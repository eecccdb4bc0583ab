import { posix } from 'node:path';
import { type Digest, type Files, ifCaptured } from '../../host/host.ts';
import { locator, type Sourced } from '../../model/evidence.ts';
import type { Fact } from '../fact.ts';
import { textOf } from './files.ts';
import { DOWNLOAD_SCRIPT, FIRST_BOOT_FILE } from './mechanism.ts';
import { okdHost } from './role.ts';

const CURRENT_CONFIG = '/etc/machine-config-daemon/currentconfig';

/** A machine config holds the pull secret and every key of the node. */
const osImageUrl: Digest<string, string | null> = {
  id: 'machine-config-os-image',
  compute: (files, path) => /"osImageURL"\s*:\s*"([^"]+)"/.exec(files.read(path).text ?? '')?.[1] ?? null,
};

/** The release image on a bootstrap host. On a node, the OS image that its machine config asks for. */
export const releaseImage: Fact<Sourced<string> | undefined> = async ({ host, get }) => {
  if ((await get(okdHost)).role === 'bootstrap') {
    const script = textOf(host, DOWNLOAD_SCRIPT);
    const match = /^RELEASE_IMAGE=["']?([^\s"'$]+)/m.exec(script);
    return match?.[1] ? { value: match[1], source: locator(DOWNLOAD_SCRIPT, script)(match.index) } : undefined;
  }
  for (const path of [FIRST_BOOT_FILE, CURRENT_CONFIG]) {
    const value = ifCaptured(() => host.digest(osImageUrl, path));
    if (value) return { value, source: { path, text: `osImageURL: ${value}` } };
  }
  return undefined;
};

export const pullSecretPath: Fact<string> = async ({ get }) =>
  (await get(okdHost)).role === 'bootstrap' ? '/root/.docker/config.json' : '/var/lib/kubelet/config.json';

/** Some registry has a mirror, or quay.io is sent elsewhere, so the release may not come from where its name says. */
export function hasMirrors(files: Files): boolean {
  const main = '/etc/containers/registries.conf';
  const dropIns = (ifCaptured(() => files.list(`${main}.d`)) ?? []).map((name) => posix.join(`${main}.d`, name));
  return [main, ...dropIns].some((path) =>
    /^[ \t]*(?:\[\[registry\.mirror|mirror\b|prefix\b[^\n]*quay)/m.test(textOf(files, path)),
  );
}
