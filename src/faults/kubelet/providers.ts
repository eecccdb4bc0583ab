import { posix } from 'node:path';
import type { Outcome } from '../../facts/check.ts';
import type { Fact } from '../../facts/fact.ts';
import { providerNames } from '../../facts/kubelet/flag-files.ts';
import { flagPath } from '../../facts/kubelet/inputs.ts';
import { loadableSettings } from '../../facts/kubelet/settings.ts';
import { parseLeniently } from '../../facts/kubelet/syntax/go-yaml.ts';
import { certainIn, SINCE } from '../../facts/kubelet/tables/releases.ts';
import { writesFirst } from '../../facts/launch/preparations.ts';
import { unseenChmod } from '../../facts/launch/unseen.ts';
import { programFinder } from '../../facts/programs/finder.ts';
import { parseDuration } from '../../facts/syntax/go-values.ts';
import type { Digest } from '../../host/host.ts';
import { place } from '../../model/evidence.ts';
import { restart } from '../../model/fix.ts';
import { isRecord } from '../../model/yaml.ts';
import { wordFault } from '../programs/fault.ts';
import { firstFew, refusal } from './wording.ts';

const cause = 'image-credential-provider-unusable';

/** What each provider must have. */
const REQUIRED: readonly { key: string; as: string; holds(value: unknown): boolean }[] = [
  { key: 'name', as: "its program's file name", holds: (name) => typeof name === 'string' && /^[^/ ]+$/.test(name) },
  {
    key: 'apiVersion',
    as: 'such as credentialprovider.kubelet.k8s.io/v1',
    holds: (version) => String(version).startsWith('credentialprovider.kubelet.k8s.io/'),
  },
  { key: 'matchImages', as: 'a list of registries', holds: (images) => Array.isArray(images) && images.length > 0 },
  {
    key: 'defaultCacheDuration',
    as: 'a duration such as 12h',
    holds: (text) => typeof text === 'string' && (parseDuration(text) ?? -1) >= 0,
  },
];

/** The config may hold secrets, so only the keys at fault and their lines leave it. */
const unmetKeys: Digest<string, { key: string; line?: number }[]> = {
  id: 'credential-provider-keys',
  compute(files, path) {
    const { data, locate } = parseLeniently(path, files.read(path).text ?? '').file;
    const providers: unknown[] = isRecord(data) && Array.isArray(data.providers) ? data.providers : [];
    return firstFew(providers).flatMap((provider, at) =>
      REQUIRED.filter(({ key, holds }) => isRecord(provider) && !holds(provider[key])).map(({ key }) => ({
        key,
        line: locate(['providers', at, key]).line,
      })),
    );
  },
};

/** The faults of image credential providers whose files are there. */
export const providerFaults: Fact<Outcome[]> = async (context) => {
  const { host, get } = context;
  const kubelet = await get(loadableSettings);
  const [path, directory] = ['config', 'bin-dir'].map((name) => flagPath(kubelet, `image-credential-provider-${name}`));
  if (!path || !directory || !kubelet.gate('KubeletCredentialProviders')?.value) return [];
  const finder = await get(programFinder);
  const inConfig = host.digest(unmetKeys, path).map(({ key, line }) =>
    refusal(kubelet, {
      cause,
      summary: `a credential provider has no valid ${key}`,
      because: `a provider in ${path} has no valid ${key}`,
      evidence: [{ path, line }],
      fix: `In ${place({ path, line })}, give the provider ${key}, ${REQUIRED.find((row) => row.key === key)?.as}.`,
    }),
  );
  const programs = firstFew(host.digest(providerNames, path)).map((name) => finder.find(posix.join(directory, name)));
  const chmods = await Promise.all(
    programs.map(({ fault, name }) => fault?.kind === 'mode' && unseenChmod(context, kubelet.launch, name)),
  );
  const inPrograms = programs.flatMap((program, at): Outcome | [] => {
    if (chmods[at]) return [];
    const { fault, name: file } = program;
    if (!fault || fault.kind === 'missing' || fault.kind === 'dangling') return [];
    if (writesFirst(kubelet.launch, file)) return [];
    const { reason, fix = { text: `Install ${file} again.` } } = wordFault(program, fault);
    const problem = {
      cause,
      summary: `the credential provider ${file} cannot run`,
      evidence: [{ path: file }],
    } as const;
    // At start it only looks for an executable file. Anything else shows at the first pull.
    if (
      !['mode', 'not-a-file'].includes(fault.kind) ||
      !certainIn({ since: SINCE.seeksProviderProgram }, kubelet.version)
    )
      return { ...problem, message: `${file} ${reason}, so images that need its credentials cannot be pulled.`, fix };
    const steps = fix.steps && [...fix.steps, restart('kubelet')];
    return refusal(kubelet, {
      ...problem,
      because: `its credential provider ${file} ${reason}`,
      fix: { ...fix, steps },
    });
  });
  return [...inConfig, ...inPrograms];
};
