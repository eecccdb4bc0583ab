import { isIP } from '../../../model/address.ts';
import { place } from '../../../model/evidence.ts';
import { atLeast } from '../../../model/version.ts';
import { type Fact, type FactContext, optional } from '../../fact.ts';
import { mounts } from '../../system/mounts.ts';
import { unitNamed } from '../../systemd/unit.ts';
import { containerdReadings } from '../containerd/config.ts';
import { badChoice, type Fault, LOG_LEVELS, MOST_REPORTED, refusal } from '../fault.ts';
import { requiresSocketUnit } from '../starters.ts';
import { at, entriesOf } from '../syntax/node.ts';
import { type Docker, dockerFiles } from './config.ts';
import { dockerStorageFaults } from './disk-faults.ts';
import { FLAG_KEYS, REMOVED } from './options.ts';
import { unknownKeys } from './refusals.ts';

export const dockerFaults: Fact<Fault[]> = async (context) => {
  const docker = await context.get(dockerFiles);
  if (docker.refusal) return [docker.refusal];
  const removed = removedOptions(docker);
  return [
    ...removed,
    ...badChoice('Docker', 'log-level', docker.values('log-level').at(-1) ?? { value: '' }, LOG_LEVELS),
    ...[badValues, runtimeFaults, logOptions, doubtfulKeys].flatMap((rule) => rule(docker)),
    ...(removed.length > 0 ? [] : dockerStorageFaults(docker, await context.get(optional(mounts)))),
    ...(await serviceFaults(context, docker)),
  ];
};

function removedOptions({ version, values, root }: Docker): Fault[] {
  return REMOVED.flatMap(({ key, value, since, fix }) => {
    const use = value
      ? values(key).find((one) => one.value.split('=')[0] === value)
      : (at(root, [key]) ?? values(key)[0]);
    if (!use || !version || !atLeast(version, since)) return [];
    const name = value ? `${key} ${value}` : key;
    return refusal(
      'Docker',
      `Docker no longer takes ${name}`,
      `${name} is gone since Docker ${since}, and this is ${version.text}`,
      {
        evidence: [use.source],
        fix: `${fix} in ${place(use.source)}, then restart Docker.`,
        lasting: { kubespray: 'the same in docker_options or docker_storage_options' },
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

function badValues({ values }: Docker): Fault[] {
  return FORMS.flatMap(([key, isValid, expected]) => {
    const bad = values(key).find(({ value }) => value !== '' && !isValid(value));
    if (!bad) return [];
    return refusal('Docker', `Docker's ${key} is not valid`, `"${bad.value}" in ${key} must ${expected}`, {
      evidence: [bad.source],
      fix: `Correct ${place(bad.source)}, then restart Docker.`,
    });
  });
}

function runtimeFaults({ values, root }: Docker): Fault[] {
  const reserved = at(root, ['runtimes', 'runc']);
  if (reserved) {
    const fix = `Give that entry another name in ${place(reserved.source)}, and make it the default-runtime.`;
    return [
      refusal('Docker', "Docker's runtimes redefine runc", 'the runtime name runc is reserved', {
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
        evidence: [chosen.source],
        fix: `Add "runtimes": {"${chosen.value}": {"path": "..."}} to daemon.json, or remove default-runtime from ${place(chosen.source)}.`,
      },
    ),
  ];
}

function logOptions({ values, root }: Docker): Fault[] {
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
        evidence: [option.source, driver.source],
        fix: `Remove max-size and max-file from ${place(option.source)}, or use the json-file driver.`,
      },
    ),
  ];
}

function doubtfulKeys(docker: Docker): Fault[] {
  return unknownKeys(docker)
    .slice(0, MOST_REPORTED)
    .map(({ keys: [key = ''], node: { source } }) => {
      const meant = FLAG_KEYS.get(key);
      return {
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

async function serviceFaults({ get }: FactContext, { values, launch }: Docker): Promise<Fault[]> {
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
        { evidence: [activated.source], fix },
      ),
    ];
  }
  const readings = values('containerd').length > 0 ? await get(optional(containerdReadings)) : undefined;
  const broken = readings?.every((reading) => reading.refusal) ? readings[0].refusal : undefined;
  return broken ? [{ ...broken, message: `${broken.message} Docker cannot run without it.` }] : [];
}
