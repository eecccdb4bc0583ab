import type { Crio } from '../../../facts/runtime/crio/config.ts';
import { registriesPaths } from '../../../facts/runtime/crio/registries-paths.ts';
import { crioHas } from '../../../facts/runtime/crio/releases.ts';
import type { FileRefusal } from '../../../facts/runtime/file-refusal.ts';
import { anyCase, at, type ConfigNode, entriesOf, textOf, textsOf } from '../../../facts/runtime/syntax/node.ts';
import { compare, each, fields, listOf } from '../../../facts/runtime/syntax/schema.ts';
import { parseToml } from '../../../facts/runtime/syntax/toml.ts';
import { type Evidence, place } from '../../../model/evidence.ts';
import type { Step } from '../../../model/fix.ts';
import type { Problem } from '../../../model/problem.ts';
import type { RegistryFiles } from '../runtime-faults.ts';
import { fileRefused, ignoredKeys, refusal, restarting, rewrite } from '../wording.ts';

const endpoint = { string: 'location pull-from-mirror', boolean: 'insecure' };
const SCHEMA = fields(
  { strings: 'unqualified-search-registries credential-helpers', string: 'short-name-mode' },
  {
    registry: listOf(
      fields(
        { string: `${endpoint.string} prefix`, boolean: 'insecure blocked mirror-by-digest-only' },
        { mirror: listOf(fields(endpoint)) },
      ),
    ),
    registries: each(fields({ strings: 'registries' })),
    aliases: each('string'),
  },
);

/** CRI-O loads registries.conf and its drop-ins as it starts. */
export function registriesConf(crio: Crio): RegistryFiles {
  const { host } = crio;
  const [main, ...dropIns] = registriesPaths(crio);
  const files = [main, ...dropIns].filter(
    (path) => host.stat(path).type === 'file' || (path === main && host.stat(path).type === 'directory'),
  );
  return {
    files,
    faults: files
      .flatMap((path) => faultsOf(crio, path, path !== main))
      .map((fault) => restarting(crio.launch.unit.name, fault)),
  };
}

function faultsOf(crio: Crio, path: string, isDropIn: boolean): Problem[] {
  const cause = 'registries-conf-invalid';
  const refused = (why: FileRefusal): Problem[] => [{ ...fileRefused('CRI-O', why), cause }];
  const file = crio.host.read(path);
  if (file.text === undefined) return refused({ kind: 'unreadable', path, problem: file.problem });
  const { root, error } = parseToml(path, file.text, 'lenient');
  if (error) return refused({ kind: 'syntax', error });
  const { wrong, strays } = compare(root, SCHEMA);
  if (wrong[0]) return refused({ kind: 'wrong-type', wrong: wrong[0] });
  const slip =
    formatSlip(root, isDropIn) ??
    entrySlip(root) ??
    (crioHas(crio, 'knowsAliases') === false ? undefined : aliasSlip(root)) ??
    (crioHas(crio, 'knowsPullFromMirror') ? mirrorSlip(root) : undefined);
  if (!slip) return ignoredKeys('CRI-O', strays);
  const { reason, source, fix, also, steps } = slip;
  return [
    refusal('CRI-O', `CRI-O refuses ${path}`, `${place(source)} ${reason}`, {
      evidence: [source, also],
      cause,
      fix: { text: `${fix} Then restart CRI-O.`, steps },
    }),
  ];
}

interface Slip {
  /** Completes "FILE:LINE ...". */
  reason: string;
  source: Evidence;
  also?: Evidence;
  fix: string;
  steps?: Step[];
}

const field = (node: ConfigNode | undefined, name: string): ConfigNode | undefined => at(node, [name], anyCase);

function formatSlip(root: ConfigNode, isDropIn: boolean): Slip | undefined {
  const old = entriesOf(field(root, 'registries')).find(([, list]) => field(list, 'registries')?.items?.length)?.[1];
  const current = ['registry', 'unqualified-search-registries']
    .map((key) => field(root, key))
    .find((node) => node?.items?.length);
  if (!old || !(isDropIn || current)) return undefined;
  return {
    reason: isDropIn
      ? 'is in the v1 format, which a drop-in must not use'
      : 'is in the v1 format, and mixing v1 and v2 in one file is not supported',
    source: old.source,
    also: current?.source,
    fix: 'Rewrite [registries.search] as unqualified-search-registries, and each entry of [registries.insecure] or [registries.block] as a [[registry]] table with location, and insecure = true or blocked = true.',
  };
}

function entrySlip(root: ConfigNode): Slip | undefined {
  const registries = field(root, 'registry')?.items ?? [];
  const mirrors = registries.flatMap((registry) => field(registry, 'mirror')?.items ?? []);
  const searched = textsOf(field(root, 'unqualified-search-registries'));
  const oldLists = entriesOf(field(root, 'registries')).flatMap(([, list]) => textsOf(field(list, 'registries')));
  const locations = [...registries, ...mirrors].flatMap((one) => [
    textOf(field(one, 'location')),
    textOf(field(one, 'prefix')),
  ]);
  const url = [...searched, ...oldLists, ...locations].find(({ value }) => /^https?:\/\//.test(value));
  if (url?.source) {
    return {
      reason: 'gives a registry as a URL, and URI schemes are not supported',
      source: url.source,
      steps: url.value.startsWith('https')
        ? rewrite(url.source, url.value, url.value.replace('https://', ''))
        : undefined,
      fix: `Write "${url.value.replace(/^https?:\/\//, '')}" in ${place(url.source)}. For plain HTTP, set insecure = true beside it.`,
    };
  }
  const withPath = searched.find(({ value }) => !/^[\w.:[\]-]+\/*$/.test(value));
  if (withPath)
    return {
      reason: `has "${withPath.value}" in unqualified-search-registries, which takes only host names`,
      source: withPath.source,
      fix: 'Write HOST or HOST:PORT alone.',
    };
  const placeless = [...registries, ...mirrors].find(
    (one) => !field(one, 'location')?.value && !textOf(field(one, 'prefix')).value.startsWith('*.'),
  );
  if (placeless)
    return {
      reason: 'starts a registry or mirror that has no location',
      source: placeless.source,
      fix: 'Give it location = "HOST:PORT".',
    };
  const mode = textOf(field(root, 'short-name-mode'));
  if (mode.source && !['enforcing', 'permissive', 'disabled'].includes(mode.value)) {
    return {
      reason: `has the unknown short-name-mode "${mode.value}"`,
      source: mode.source,
      fix: 'Write enforcing, permissive or disabled.',
    };
  }
  return conflict(registries);
}

function aliasSlip(root: ConfigNode): Slip | undefined {
  // An empty value takes an earlier alias back.
  const isFull = (image: string): boolean => /^$|^(?:localhost|[^/.:]*[.:][^/]*)\/[^:@]+$/.test(image);
  const [name, node] = entriesOf(field(root, 'aliases')).find(([, { value }]) => !isFull(String(value))) ?? [];
  return (
    node && {
      reason: `has an alias for "${name}" that lacks its registry, or has a tag`,
      source: node.source,
      fix: 'Write it as HOST/PATH, without a tag or a digest.',
    }
  );
}

function mirrorSlip(root: ConfigNode): Slip | undefined {
  for (const registry of field(root, 'registry')?.items ?? []) {
    const digestOnly = field(registry, 'mirror-by-digest-only');
    for (const table of [registry, ...(field(registry, 'mirror')?.items ?? [])]) {
      const { value, source } = textOf(field(table, 'pull-from-mirror'));
      if (!value || !source) continue;
      if (table === registry)
        return { reason: 'sets pull-from-mirror on a registry', source, fix: 'Move it under [[registry.mirror]].' };
      if (digestOnly?.value) {
        const reason = "sets pull-from-mirror beside its registry's mirror-by-digest-only";
        return { reason, source, also: digestOnly.source, fix: 'Remove one of the two.' };
      }
      if (!['all', 'digest-only', 'tag-only'].includes(value))
        return {
          reason: `has the unknown pull-from-mirror "${value}"`,
          source,
          fix: 'Write all, digest-only or tag-only.',
        };
    }
  }
  return undefined;
}

function conflict(registries: readonly ConfigNode[]): Slip | undefined {
  const seen = new Map<string, ConfigNode>();
  for (const registry of registries) {
    const location = textOf(field(registry, 'location')).value || textOf(field(registry, 'prefix')).value;
    const earlier = seen.get(location) ?? registry;
    seen.set(location, earlier);
    const key = ['insecure', 'blocked'].find(
      (name) => Boolean(field(earlier, name)?.value) !== Boolean(field(registry, name)?.value),
    );
    if (key)
      return {
        reason: `defines ${location} again, with a conflicting ${key} setting`,
        source: registry.source,
        also: earlier.source,
        fix: 'Merge the two entries.',
      };
  }
  return undefined;
}
