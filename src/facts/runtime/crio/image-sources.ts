import { Broken, NotApplicable } from '../../../model/errors.ts';
import { type ImageName, type ImageSource, urlOfRegistry } from '../image-sources.ts';
import { anyCase, at, type ConfigNode, textOf } from '../syntax/node.ts';
import { parseToml } from '../syntax/toml.ts';
import type { Crio } from './config.ts';
import { registriesPaths } from './registries-paths.ts';

const field = (node: ConfigNode | undefined, name: string): ConfigNode | undefined => at(node, [name], anyCase);

/** The mirrors of the entry of registries.conf that fits the image best, and then its location. */
export function crioSources(crio: Crio, { registry, full, isShort }: ImageName): ImageSource[] {
  if (isShort) throw new NotApplicable('a short name may stand for an image of any registry');
  const { host, option, files } = crio;
  const roots = registriesPaths(crio).map((path) => {
    const { root } = parseToml(path, host.read(path).text ?? '', 'lenient');
    if (!root) throw new Broken('registries', `CRI-O cannot parse ${path}`);
    return root;
  });
  const prefixOf = (entry: ConfigNode): string =>
    textOf(field(entry, 'prefix'), textOf(field(entry, 'location')).value).value;
  const fits = (prefix: string): boolean =>
    prefix.startsWith('*.')
      ? registry.endsWith(prefix.slice(1))
      : prefix !== '' && full.startsWith(prefix) && /^(?:$|[/:@])/.test(full.slice(prefix.length));
  const entry = roots
    .flatMap((root) => field(root, 'registry')?.items ?? [])
    .filter((one) => fits(prefixOf(one)))
    .toSorted((a, b) => prefixOf(a).length - prefixOf(b).length)
    .at(-1);
  // The older lists of insecure registries are not matched against the name, so with one no certificate is judged.
  const hasOldList =
    option('insecure-registry') !== undefined ||
    roots.some((root) => at(root, ['registries', 'insecure', 'registries'])?.items?.length) ||
    files.some(({ path }) => /^\s*insecure_registries\s*=\s*\[\s*["']/m.test(host.read(path).text ?? ''));
  const isByDigest = full.includes('@');
  const serves = (mirror: ConfigNode): boolean => {
    const only = field(entry, 'mirror-by-digest-only')?.value
      ? 'digest-only'
      : field(mirror, 'pull-from-mirror')?.value;
    return only !== (isByDigest ? 'tag-only' : 'digest-only');
  };
  return [...(field(entry, 'mirror')?.items ?? []).filter(serves), entry].map((node) => {
    const { value, source } = textOf(field(node, 'location'), registry);
    const [server = ''] = value.split('/');
    return {
      url: urlOfRegistry(server),
      source,
      insecure: hasOldList || field(node, 'insecure')?.value === true,
      authorities: [`/etc/containers/certs.d/${server}`, `/etc/docker/certs.d/${server}`],
    };
  });
}
