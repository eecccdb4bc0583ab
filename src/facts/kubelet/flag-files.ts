import { posix } from 'node:path';
import type { Digest } from '../../host/host.ts';
import type { Evidence } from '../../model/evidence.ts';
import { isRecord } from '../../model/yaml.ts';
import type { Fact } from '../fact.ts';
import { makesFolderFirst } from '../launch/preparations.ts';
import { requireNoWriter } from '../launch/unseen.ts';
import { flagPath, lastFlag } from './inputs.ts';
import { loadableSettings } from './settings.ts';
import { parseLeniently, readGoYaml, SyntaxFault } from './syntax/go-yaml.ts';

export interface MissingFile {
  flag: string;
  path: string;
  /** Completes "PATH ...". */
  problem: string;
  source?: Evidence;
}

/** The config may hold secrets for the providers' environment, so only their names leave it. */
export const providerNames: Digest<string, string[]> = {
  id: 'credential-provider-names',
  compute(files, path) {
    const { data } = parseLeniently(path, files.read(path).text ?? '').file;
    const providers: unknown[] = isRecord(data) && Array.isArray(data.providers) ? data.providers : [];
    return providers.flatMap((provider) =>
      isRecord(provider) && typeof provider.name === 'string' ? [provider.name] : [],
    );
  },
};

/** The line at which the kubelet's parser gives up, if it does. 0 where no one line is at fault. */
const badYamlLine: Digest<string, number | null> = {
  id: 'bad-yaml-line',
  compute(files, path) {
    try {
      readGoYaml(path, files.read(path).text ?? '');
      return null;
    } catch (error) {
      if (error instanceof SyntaxFault) return error.source.line ?? 0;
      throw error;
    }
  },
};

/** Where the credential providers' config cannot be parsed. */
export const unparsableProviders: Fact<Evidence | undefined> = async ({ host, get }) => {
  const kubelet = await get(loadableSettings);
  const path =
    kubelet.gate('KubeletCredentialProviders')?.value && flagPath(kubelet, 'image-credential-provider-config');
  if (!path || !flagPath(kubelet, 'image-credential-provider-bin-dir')) return undefined;
  const line = host.digest(badYamlLine, path);
  return line === null ? undefined : { path, line: line || undefined };
};

/** What the kubelet opens at start on behalf of a flag, and will not find. */
export const missingFlagFiles: Fact<MissingFile[]> = async (context) => {
  const { host, get } = context;
  const kubelet = await get(loadableSettings);
  const needed: [flag: string, path: string | undefined][] = [];
  const need = (flag: string): string | undefined => {
    needed.push([flag, flagPath(kubelet, flag)]);
    return needed.at(-1)?.[1];
  };
  if (!['', 'external'].includes(kubelet.flag('cloud-provider')?.value ?? '')) need('cloud-config');
  const lockFile = flagPath(kubelet, 'lock-file');
  // What lies in /run is made at each boot, so only a live host shows that it is missing.
  if (lockFile && (host.live || !/^\/(?:run|var\/(?:run|lock))\//.test(lockFile)))
    needed.push(['lock-file', posix.dirname(lockFile)]);
  if (kubelet.gate('KubeletCredentialProviders')?.value) {
    const [config, folder] = [need('image-credential-provider-config'), need('image-credential-provider-bin-dir')];
    if (config && folder && host.stat(folder).type === 'directory') {
      for (const name of host.digest(providerNames, config))
        needed.push(['image-credential-provider-config', posix.join(folder, name)]);
    }
  }

  const missing: MissingFile[] = [];
  for (const [flag, path] of needed) {
    const entry = path === undefined ? undefined : host.stat(path);
    if (path === undefined || entry?.type !== 'missing' || makesFolderFirst(kubelet.launch, path)) continue;
    await requireNoWriter(context, kubelet.launch, path);
    missing.push({ flag, path, problem: entry.problem, source: lastFlag(kubelet, flag)?.source });
  }
  return missing;
};
