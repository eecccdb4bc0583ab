import { gateDefault, isLocked } from '../../src/facts/kubelet/gates.ts';
import { CIPHER_SUITES } from '../../src/facts/kubelet/tables/choices.ts';
import { FIELDS } from '../../src/facts/kubelet/tables/fields.ts';
import { FLAGS, type FlagType } from '../../src/facts/kubelet/tables/flags.ts';
import { GATES } from '../../src/facts/kubelet/tables/gates.ts';
import { type Version, type VersionRange, within } from '../../src/model/version.ts';
import type { RealKubelet } from './real-kubelet.ts';

/** Something that the tables say of one release, and whether its kubelet bears it out. */
export type Claim = [statement: string, holds: boolean];
export type Claims = AsyncGenerator<Claim>;

function rowsIn<T extends VersionRange>(rows: ReadonlyMap<string, T>, version: Version): [string, T][] {
  return [...rows].filter(([, row]) => within(version, row));
}

const FLAG_SAMPLES: Readonly<Record<FlagType, string | undefined>> = {
  bool: undefined,
  version: undefined,
  string: 'x',
  int32: '1',
  int64: '1',
  level: '1',
  duration: '1s',
  quantity: '1Ki',
  ip: '::1',
  list: 'x,y',
  pair: 'x=y',
  pairs: 'x=y',
  thresholds: 'x<y',
  gates: 'X=true',
  taints: 'x=y:NoSchedule',
  memory: '0:memory=1Gi',
  headers: 'x:y',
  labels: 'x',
  modules: 'x=1',
};
/** The table calls these text, and so does not judge their values. */
const NARROWER_FLAGS: Readonly<Record<string, string>> = {
  'chaos-chance': '1',
  'log-backtrace-at': 'x.go:1',
  stderrthreshold: '1',
};

export async function* flagClaims({ version, run }: RealKubelet): Claims {
  const real = new Set([...(await run('--v=2')).output.matchAll(/FLAG: --([\w-]+)=/g)].map(([, name = '']) => name));
  for (const name of real) yield [`--${name} is listed`, FLAGS.has(name)];
  for (const [name, spec] of FLAGS)
    yield [`--${name} ${within(version, spec) ? 'exists' : 'is absent'}`, real.has(name) === within(version, spec)];

  const flags = rowsIn(FLAGS, version).filter(([name]) => name !== 'help');
  const words = flags.flatMap(([name, { type }]) =>
    [`--${name}`, NARROWER_FLAGS[name] ?? FLAG_SAMPLES[type] ?? []].flat(),
  );
  const { output } = await run(...words);
  yield [
    `every flag takes a value of its type: ${output.split('\n').findLast((line) => /invalid arg|unknown/.test(line))}`,
    /^Kubernetes v/m.test(output),
  ];
  for (const [name] of flags.filter(([, { type }]) => !['string', 'labels'].includes(type))) {
    yield [
      `--${name} refuses a value of another type`,
      (await run('--version', `--${name}=x"`)).output.includes('invalid argument'),
    ];
  }
}

export async function* gateClaims({ version, run }: RealKubelet): Claims {
  const set = async (pairs: string[]): Promise<string> => (await run(`--feature-gates=${pairs.join(',')}`)).output;
  const { output: help } = await run('--help');
  for (const [, name = '', value] of help.matchAll(/(\w+)=true\|false \(\w+ - default=(\w+)\)/g)) {
    const spec = GATES.get(name);
    yield [
      `${name} is listed, with the default ${value}`,
      !!spec && within(version, spec) && String(gateDefault(spec, version)) === value,
    ];
  }
  const gates = rowsIn(GATES, version);
  const loose = gates.map(([name, spec]) => `${name}=${isLocked(spec, version) === gateDefault(spec, version)}`);
  const complaint = /unrecognized feature gate.*|cannot set feature gate.*/.exec(await set(loose))?.[0];
  yield [`every gate exists, and each that is not locked can be switched: ${complaint}`, !complaint];
  for (const [name, spec] of gates.filter(([, one]) => isLocked(one, version))) {
    yield [`${name} is locked`, (await set([`${name}=${!gateDefault(spec, version)}`])).includes('locked to')];
  }
  // Each gate is tried on the releases on both sides of its life. The widest gap between real kubelets is four releases.
  for (const [name, spec] of GATES) {
    const nearby = [1, 2, 3, 4].flatMap((step) => [version.minor - step, version.minor + step]);
    if (!within(version, spec) && nearby.some((minor) => within({ ...version, minor }, spec))) {
      yield [`${name} is absent`, (await set([`${name}=true`])).includes('unrecognized feature gate')];
    }
  }
}

const FIELD_SAMPLES: Readonly<Record<string, unknown>> = {
  string: 'x',
  bool: true,
  int32: 1,
  int64: 2 ** 40,
  uint32: 1,
  float64: 0.5,
  duration: '1s',
  'duration|int64': 1,
  quantity: '1Ki',
  object: {},
};

function sampleOf(type: string): unknown {
  if (type.startsWith('map[string]')) return { AllAlpha: sampleOf(type.slice('map[string]'.length)) };
  return type.startsWith('[]') ? [sampleOf(type.slice(2))] : FIELD_SAMPLES[type.replace('*', '')];
}

function configOf(fields: [string, unknown][]): object {
  const config = {};
  for (const [key, value] of fields) {
    const steps = key.replaceAll('[]', '.0').split('.');
    const last = steps.pop() ?? '';
    let parent: Record<string, unknown> = config;
    for (const [at, step] of steps.entries()) {
      parent[step] ??= steps[at + 1] === '0' ? [] : {};
      parent = parent[step] as Record<string, unknown>;
    }
    parent[last] = structuredClone(value);
  }
  return config;
}

export async function* fieldClaims({ version, runWithConfig }: RealKubelet): Claims {
  const complaintAbout = async (fields: [string, unknown][]): Promise<string | undefined> =>
    /(?:unknown field|failed to decode).{0,200}/.exec((await runWithConfig(configOf(fields))).output)?.[0];
  const fields = rowsIn(FIELDS, version);
  const complaint = await complaintAbout(
    fields.map(([key, { type }]) => [key, key.endsWith('.timeAdded') ? null : sampleOf(type)]),
  );
  yield [`every field exists, and takes a value of its type: ${complaint}`, !complaint];
  for (const [key] of fields.filter(([, { type }]) => /duration$|int32$/.test(type))) {
    const value = FIELDS.get(key)?.type.endsWith('int32') ? 2 ** 40 : 'x';
    yield [`${key} refuses ${value}`, Boolean((await complaintAbout([[key, value]]))?.includes('failed to decode'))];
  }
  for (const [key, { type }] of [...FIELDS].filter(([, spec]) => !within(version, spec))) {
    yield [`${key} is absent`, Boolean((await complaintAbout([[key, sampleOf(type)]]))?.includes('unknown field'))];
  }
}

export async function* cipherClaims({ version, run }: RealKubelet): Claims {
  const real = new Set((await run('--help')).output.match(/\bTLS_[A-Z\d_]+/g));
  const listed = rowsIn(CIPHER_SUITES, version).map(([name]) => name);
  yield ['the cipher suites are those listed', real.size === listed.length && listed.every((name) => real.has(name))];
}
