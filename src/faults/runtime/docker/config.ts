import { type Fact, type FactContext, optional } from '../../../facts/fact.ts';
import { containerdConfigs } from '../../../facts/runtime/containerd/config.ts';
import { CONTAINERD } from '../../../facts/runtime/containerd/daemon.ts';
import { type Docker, dataRoot, dockerFiles } from '../../../facts/runtime/docker/config.ts';
import { FLAG_KEYS } from '../../../facts/runtime/docker/options.ts';
import { unknownKeys } from '../../../facts/runtime/docker/refusals.ts';
import { requiresSocketUnit } from '../../../facts/runtime/starters.ts';
import { at, entriesOf } from '../../../facts/runtime/syntax/node.ts';
import { mounts } from '../../../facts/system/mounts.ts';
import { unitNamed } from '../../../facts/systemd/unit.ts';
import { isIP } from '../../../model/address.ts';
import { place } from '../../../model/evidence.ts';
import type { Problem } from '../../../model/problem.ts';
import { likelyMeant } from '../../../model/text.ts';
import { within } from '../../../model/version.ts';
import { containerdRefused } from '../containerd/refusals.ts';
import { unmountedVolume } from '../late-mount.ts';
import { foreignAddresses } from '../listeners.ts';
import type { ConfigReview } from '../runtime-faults.ts';
import { badChoice, LOG_LEVELS, MOST_REPORTED, refusal, restarting, rewrite } from '../wording.ts';
import { dockerStorageFaults } from './disk.ts';
import { dockerRefused } from './refusals.ts';

export const dockerConfigReview: Fact<ConfigReview> = async (context) => {
  const docker = await context.get(dockerFiles);
  if (docker.refusal) return { faults: [dockerRefused(docker, docker.refusal)] };
  const removed = removedOptions(docker);
  const listeners = ['hosts', 'metrics-addr'].flatMap((key) =>
    docker.values(key).map((one): [string, typeof one] => [key, one]),
  );
  const faults = [
    ...removed,
    ...badChoice('Docker', 'log-level', docker.values('log-level').at(-1) ?? { value: '' }, LOG_LEVELS),
    ...[badValues, runtimeFaults, logOptions, unknownLogOption, doubtfulKeys].flatMap((rule) => rule(docker)),
    ...(removed.length > 0 ? [] : dockerStorageFaults(docker, await context.get(optional(mounts)))),
    ...(await serviceFaults(context, docker)),
    ...(await context.get(foreignAddresses('Docker', listeners))),
    ...(await context.get(unmountedVolume('Docker', docker.launch, dataRoot(docker)))),
  ];
  return { faults };
};

/** What a release no longer takes: a key, a flag of the same name, or a value of storage-driver or storage-opts. */
const REMOVED: readonly { key: string; value?: string; since: string; fix: string; renamed?: string }[] = [
  { key: 'disable-legacy-registry', since: '20.10', fix: 'Remove it' },
  { key: 'graph', since: '23.0', fix: 'Rename it to data-root', renamed: 'data-root' },
  { key: 'cluster-store', since: '25.0', fix: 'Remove it' },
  { key: 'oom-score-adjust', since: '25.0', fix: 'Set OOMScoreAdjust= in the unit, and remove it' },
  { key: 'storage-opts', value: 'overlay2.override_kernel_check', since: '24.0', fix: 'Remove that option' },
  { key: 'storage-driver', value: 'aufs', since: '24.0', fix: 'Use overlay2' },
  { key: 'storage-driver', value: 'overlay', since: '24.0', fix: 'Use overlay2' },
  { key: 'storage-driver', value: 'devicemapper', since: '25.0', fix: 'Use overlay2' },
];

function removedOptions({ version, values, root }: Docker): Problem[] {
  return REMOVED.flatMap(({ key, value, since, fix, renamed }) => {
    const use = value
      ? values(key).find((one) => one.value.split('=')[0] === value)
      : (at(root, [key]) ?? values(key)[0]);
    if (!use || !version || !within(version, { since })) return [];
    const name = value ? `${key} ${value}` : key;
    return refusal(
      'Docker',
      `Docker no longer takes ${name}`,
      `${name} is gone since Docker ${since}, and this is ${version.text}`,
      {
        cause: 'docker-config-invalid',
        evidence: [use.source],
        fix: {
          text: `${fix} in ${place(use.source)}, then restart Docker.`,
          steps: renamed ? rewrite(use.source, `"${key}"`, `"${renamed}"`) : undefined,
        },
      },
    );
  });
}

const FORMS: readonly [string, (value: string) => boolean, string][] = [
  ['registry-mirrors', (value) => /^https?:\/\//i.test(value), 'start with https:// or http://'],
  [
    'insecure-registries',
    (value) => !value.replace(/^https?:\/\//i, '').includes('://'),
    'be HOST:PORT or a CIDR range',
  ],
  [
    'bip',
    (value) => isIP(value.split('/')[0] ?? '') !== 0 && /\/\d+$/.test(value),
    'be an address with a prefix length, as in 172.17.0.1/16',
  ],
  ['hosts', (value) => /^(?:unix|tcp|fd):\/\/|^[^/]*$/.test(value.trim()), 'start with unix://, tcp:// or fd://'],
];

function badValues({ values }: Docker): Problem[] {
  return FORMS.flatMap(([key, isValid, expected]) => {
    const bad = values(key).find(({ value }) => value !== '' && !isValid(value));
    if (!bad) return [];
    return refusal('Docker', `Docker's ${key} is not valid`, `"${bad.value}" in ${key} must ${expected}`, {
      cause: 'docker-config-invalid',
      evidence: [bad.source],
      fix: `Correct ${place(bad.source)}, then restart Docker.`,
    });
  });
}

function runtimeFaults({ values, root }: Docker): Problem[] {
  const reserved = at(root, ['runtimes', 'runc']);
  if (reserved) {
    const fix = `Give that entry another name in ${place(reserved.source)}, and make it the default-runtime.`;
    return [
      refusal('Docker', "Docker's runtimes redefine runc", 'the runtime name runc is reserved', {
        cause: 'docker-config-invalid',
        evidence: [reserved.source],
        fix,
      }),
    ];
  }
  const chosen = values('default-runtime').at(-1);
  const defined = [
    'runc',
    ...entriesOf(at(root, ['runtimes'])).map(([name]) => name),
    ...values('runtimes').map(({ value }) => value.split('=')[0]),
  ];
  // A name with dots is that of a containerd shim, which needs no entry.
  if (!chosen?.value || chosen.value.includes('.') || defined.includes(chosen.value)) return [];
  return [
    refusal(
      'Docker',
      `Docker's default runtime "${chosen.value}" is not defined`,
      `default-runtime is "${chosen.value}", and "runtimes" has no such entry`,
      {
        cause: 'default-runtime-undefined',
        evidence: [chosen.source],
        fix: `Add "runtimes": {"${chosen.value}": {"path": "..."}} to daemon.json, or remove default-runtime from ${place(chosen.source)}.`,
      },
    ),
  ];
}

function logOptions({ values, root }: Docker): Problem[] {
  const driver = values('log-driver').at(-1);
  const isRotation = (name: string): boolean => /^max-(?:size|file)(?:=|$)/.test(name);
  const option =
    entriesOf(at(root, ['log-opts'])).find(([name]) => isRotation(name))?.[1] ??
    values('log-opts').find(({ value }) => isRotation(value));
  if (!driver || !option || !['journald', 'syslog', 'fluentd', 'gelf'].includes(driver.value)) return [];
  return [
    refusal(
      'Docker',
      `Docker's log-opts do not fit ${driver.value}`,
      `the ${driver.value} log driver takes no max-size or max-file`,
      {
        cause: 'docker-config-invalid',
        evidence: [option.source, driver.source],
        fix: `Remove max-size and max-file from ${place(option.source)}, or use the json-file driver.`,
      },
    ),
  ];
}

/** Those of json-file, and those that every driver takes. */
const FILE_LOG_OPTIONS = /^(?:max-(?:file|size|buffer-size)|compress|(?:labels|env)(?:-regex)?|tag|mode|cache-.*)$/;

function unknownLogOption({ values, root }: Docker): Problem[] {
  const driver = values('log-driver').at(-1)?.value ?? 'json-file';
  const bad = [
    ...entriesOf(at(root, ['log-opts'])).map(([value, { source }]) => ({ value, source })),
    ...values('log-opts').map(({ value, source }) => ({ value: value.replace(/=.*/s, ''), source })),
  ].find(({ value }) => !FILE_LOG_OPTIONS.test(value));
  if (!bad || !['json-file', 'local'].includes(driver)) return [];
  const meant = likelyMeant(bad.value, ['max-file', 'max-size']);
  const edit = meant ? `Write ${meant} in` : 'Remove it from';
  return [
    refusal('Docker', `Docker's log-opts do not fit ${driver}`, `the ${driver} log driver has no option ${bad.value}`, {
      cause: 'docker-config-invalid',
      evidence: [bad.source],
      fix: `${edit} ${place(bad.source)}, then restart Docker.`,
    }),
  ];
}

function doubtfulKeys(docker: Docker): Problem[] {
  return unknownKeys(docker)
    .slice(0, MOST_REPORTED)
    .map(({ keys: [key = ''], node: { source } }) => {
      const meant = FLAG_KEYS.get(key);
      return {
        cause: 'runtime-setting-ignored',
        summary: meant
          ? `Docker ignores "${key}" in ${source.path}`
          : `"${key}" in ${source.path} is not a known option`,
        message: meant
          ? `"${key}" is the name of a flag. Docker takes it as a key, and does nothing with it.`
          : 'Docker will not start unless this release knows it.',
        evidence: [source],
        fix: meant
          ? `Write "${meant}" in ${place(source)}.`
          : `Check it with "dockerd --validate", or remove it from ${place(source)}.`,
      };
    });
}

async function serviceFaults({ get }: FactContext, { values, launch }: Docker): Promise<Problem[]> {
  const activated = values('hosts').find(({ value }) => value.startsWith('fd://'));
  if (
    activated &&
    !(await get(requiresSocketUnit(launch.unit.name))) &&
    (await get(unitNamed('docker.socket'))).state !== 'found'
  ) {
    const fix = `Install or unmask docker.socket, or write unix:// in place of fd:// in ${place(activated.source)}.`;
    return [
      refusal(
        'Docker',
        'Docker has no socket to take over',
        'it listens on fd://, and there is no docker.socket to hand it one',
        { cause: 'socket-unit-missing', evidence: [activated.source], fix },
      ),
    ];
  }
  const releases = values('containerd').length > 0 ? await get(optional(containerdConfigs)) : undefined;
  const why = releases?.every((loaded) => loaded.refusal) ? releases[0].refusal : undefined;
  if (!releases || !why) return [];
  const broken = restarting(CONTAINERD.units[0], containerdRefused(releases[0], why));
  return [{ ...broken, message: `${broken.message} Docker cannot run without it.` }];
}
