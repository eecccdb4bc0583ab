import { posix } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { ifKnown } from '../../../facts/fact.ts';
import { runsFirst, writesFirst } from '../../../facts/launch/preparations.ts';
import type { Crio } from '../../../facts/runtime/crio/config.ts';
import { defaultRuntime, handlerText } from '../../../facts/runtime/crio/handlers.ts';
import { ANNOTATIONS, CAPABILITIES, ULIMITS } from '../../../facts/runtime/crio/schema.ts';
import { parseJson } from '../../../facts/runtime/syntax/json.ts';
import { anyCase, at, type ConfigNode, textsOf } from '../../../facts/runtime/syntax/node.ts';
import { parseCpuSet } from '../../../facts/syntax/go-values.ts';
import { exists } from '../../../host/host.ts';
import { place } from '../../../model/evidence.ts';
import type { Problem } from '../../../model/problem.ts';
import { listed, nearest } from '../../../model/text.ts';
import { atLeast } from '../../../model/version.ts';
import { fileRefused, MOST_REPORTED, refusal, rewrite } from '../wording.ts';

/** What CRI-O demands of a value, or of each entry of a list. */
interface Rule {
  /** Below `[crio]`. The table `default` is that of the default runtime: CRI-O merely drops another that it refuses. */
  key: string;
  /** The first release that demands it. */
  since?: string;
  takes(value: string, crio: Crio): boolean;
  /** Completes "KEY must ...". */
  must: string;
  /** The value that was surely meant. */
  meant?(value: string): string | undefined;
}

const slipFor = (value: string, known: readonly string[]): string | undefined =>
  known.find((one) => distance(one, value.slice(0, 100)) <= Math.min(2, one.length / 4));

const withoutSpaces = (sysctl: string): string => sysctl.trim().replace(/\s*=\s*/, '=');
const handlerOf = (crio: Crio): ConfigNode | undefined => crio.handlers.get(defaultRuntime(crio).value);

const RULES: readonly Rule[] = [
  { key: 'log_dir', takes: posix.isAbsolute, must: 'be an absolute path' },
  {
    key: 'api.stream_enable_tls',
    since: '1.32',
    takes: (value, { field, option }) =>
      value !== 'true' ||
      ['cert', 'key'].every((part) => field('api', `stream_tls_${part}`)?.value || option(`stream-tls-${part}`)),
    must: 'come with both stream_tls_cert and stream_tls_key',
  },
  {
    key: 'runtime.log_size_max',
    takes: (value) => Number(value) < 0 || Number(value) >= 8192,
    must: 'be negative, or at least 8192',
  },
  {
    key: 'runtime.default_ulimits',
    takes: (value) => ULIMITS.includes(/^([a-z]+)=-?\d+(?::-?\d+)?$/.exec(value)?.[1] ?? ''),
    must: 'be NAME=SOFT:HARD, with a name such as nofile or nproc',
  },
  { key: 'runtime.default_sysctls', takes: (value) => /^$|=/.test(value), must: 'be KEY=VALUE' },
  {
    key: 'runtime.default_sysctls',
    since: '1.24',
    takes: (value) => value.length > 1000 || value === withoutSpaces(value),
    must: 'have no spaces around a key or a value',
    meant: withoutSpaces,
  },
  {
    key: 'runtime.default_capabilities',
    takes: (value) => CAPABILITIES.includes(value.toUpperCase()),
    must: 'name capabilities of Linux, without CAP_',
    meant: (value) => slipFor(value.toUpperCase().replace(/^CAP_/, ''), CAPABILITIES),
  },
  {
    key: 'runtime.additional_devices',
    since: '1.20',
    takes(value, { host, launch }) {
      const [device = ''] = value.split(':');
      return !device || exists(host, device) || Boolean(runsFirst(launch, 'modprobe') ?? runsFirst(launch, 'mknod'));
    },
    must: 'name devices that exist',
  },
  {
    key: 'runtime.seccomp_profile',
    takes(path, { host, launch }) {
      const text = posix.isAbsolute(path) && !writesFirst(launch, path) ? host.read(path).text : undefined;
      return text === undefined || !parseJson(path, text).error;
    },
    must: 'name a file of valid JSON',
  },
  {
    key: 'runtime.infra_ctr_cpuset',
    takes: (value) => value === '' || parseCpuSet(value) !== undefined,
    must: 'be a list of CPUs, as in "0-1,4"',
  },
  {
    key: 'image.pause_image',
    since: '1.29',
    takes: (value) => !value.includes('://'),
    must: 'be an image name without a transport',
    meant: (value) => value.replace(/^\w+:\/\//, ''),
  },
  {
    key: 'image.short_name_mode',
    since: '1.34',
    takes: (value) => ['', 'enforcing', 'disabled'].includes(value),
    must: 'be "enforcing" or "disabled"',
  },
  {
    key: 'default.runtime_path',
    takes: (value, { host }) => value === '' || value.includes('/') || exists(host, `/${value}`),
    must: 'be a full path, or be left out: it is not sought on the PATH',
  },
  {
    key: 'default.runtime_config_path',
    since: '1.22',
    takes: (value, crio) => value === '' || handlerText(handlerOf(crio), 'runtime_type').value === 'vm',
    must: 'be left out, unless runtime_type is "vm"',
  },
  {
    key: 'default.allowed_annotations',
    // One that is unlike all that we know may belong to a newer release.
    takes: (value) => ANNOTATIONS.includes(value) || !slipFor(value, ANNOTATIONS),
    must: 'name annotations that CRI-O knows',
    meant: (value) => nearest(value, ANNOTATIONS),
  },
];

export function badValues(crio: Crio): Problem[] {
  return RULES.flatMap((rule) => ifKnown(() => breaches(crio, rule)));
}

function breaches(crio: Crio, { key, since, takes, must, meant }: Rule): Problem[] {
  const keys = key.split('.');
  const name = keys.at(-1) ?? '';
  const isOverridden = crio.option(keys[0] === 'default' ? 'runtimes' : name.replaceAll('_', '-'));
  if (isOverridden || (since && !(crio.version && atLeast(crio.version, since)))) return [];
  const node = keys[0] === 'default' ? at(handlerOf(crio), [name], anyCase) : crio.field(...keys);
  const bad = (node?.items ?? (node ? [node] : [])).filter(({ value }) => !takes(String(value), crio));
  if (!bad[0]) return [];
  const { value, source } = bad[0];
  const better = bad.slice(0, MOST_REPORTED).flatMap((one) => meant?.(String(one.value)) ?? []);
  const isSure = better.length === bad.length;
  const edits = isSure ? bad.map((one, at) => rewrite(one.source, `"${one.value}"`, `"${better[at]}"`)) : [undefined];
  const edit = isSure ? `Write ${listed(better.map((one) => `"${one}"`))}` : 'Correct or remove it';
  return [
    refusal('CRI-O', `CRI-O's ${name} is not valid`, `${name} has ${JSON.stringify(value)}, and must ${must}`, {
      cause: 'crio-config-invalid',
      evidence: [source],
      fix: {
        text: `${edit} in ${place(source)}, then restart CRI-O.`,
        steps: edits.every((steps) => steps !== undefined) ? edits.flat() : undefined,
      },
    }),
  ];
}

/** CRI-O reads every OCI hook as it starts. */
export function badHooks({ host, launch, field, option }: Crio): Problem[] {
  const named = field('runtime', 'hooks_dir');
  const directories = named ? textsOf(named).map(({ value }) => value) : ['/usr/share/containers/oci/hooks.d'];
  return (option('hooks-dir') ? [] : directories)
    .flatMap((directory) => ifKnown(() => host.list(directory).map((name) => posix.join(directory, name))))
    .filter((path) => path.endsWith('.json') && !writesFirst(launch, path))
    .flatMap((path) =>
      ifKnown(() => {
        const { text } = host.read(path);
        const error = text === undefined ? undefined : parseJson(path, text).error;
        if (!error) return [];
        const fix = `Correct the hook in ${place(error.source)}, or move that file away. Then restart CRI-O.`;
        return [{ ...fileRefused('CRI-O', { kind: 'syntax', error }), fix }];
      }),
    )
    .slice(0, 1);
}
