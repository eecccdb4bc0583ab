import { posix } from 'node:path';
import { ifKnown } from '../../../facts/fact.ts';
import type { Crio } from '../../../facts/runtime/crio/config.ts';
import type { Storage } from '../../../facts/runtime/crio/storage.ts';
import { parseJson } from '../../../facts/runtime/syntax/json.ts';
import { at, type ConfigNode, descendants, entriesOf, textOf } from '../../../facts/runtime/syntax/node.ts';
import { type Digest, exists, ifCaptured } from '../../../host/host.ts';
import { CannotLook, NotCaptured } from '../../../model/errors.ts';
import { type Evidence, place } from '../../../model/evidence.ts';
import { type Fix, makeDirectory, writeFile } from '../../../model/fix.ts';
import { nearest } from '../../../model/text.ts';
import type { RegistryFiles } from '../runtime-faults.ts';
import { syntaxFix } from '../wording.ts';

const USUAL_POLICY = '/etc/containers/policy.json';
/** In the order in which they are tried. Only new releases know the last. */
const DEFAULT_POLICIES = ['/root/.config/containers/policy.json', USUAL_POLICY, '/usr/share/containers/policy.json'];
const ACCEPT_ALL = '{"default": [{"type": "insecureAcceptAnything"}]}';
const TYPES = ['insecureAcceptAnything', 'reject', 'signedBy', 'sigstoreSigned', 'signedBaseLayer'];

/** CRI-O reads its signature policy for each pull, that of the pause image included. */
export function signaturePolicy(crio: Crio, storage?: Storage): RegistryFiles {
  const { host, setting } = crio;
  const named = setting('image.signature_policy');
  const path = named.value
    ? posix.resolve('/', named.value)
    : (DEFAULT_POLICIES.find((one) => isThere(host, one)) ?? USUAL_POLICY);
  const file = host.read(path);
  // Only a policy that its config names is also held against images that it has already.
  const runsCached = (): boolean => !named.value && storage !== undefined && holdsPauseImage(crio, storage);
  const fault = (problem: string, source: Evidence, fix: Fix | string): RegistryFiles => ({
    files: [path],
    faults: [
      {
        cause: 'image-policy-rejects',
        stops: runsCached() ? undefined : 'pods',
        summary: `the signature policy ${path} is unusable`,
        message: `CRI-O can pull no image${runsCached() ? ', and runs only those that it has' : ', not even the pause image'}, because its signature policy ${path} ${problem}.`,
        evidence: [source, named.value ? named.source : undefined],
        fix,
      },
    ],
  });
  if (file.text === undefined) {
    // A bundle that holds no programs was picked by hand, and may just lack this directory.
    if (!exists(host, posix.dirname(path)) && !ifCaptured(() => host.list('/usr/bin').length))
      throw new NotCaptured(`${posix.dirname(path)} was not captured`);
    return fault(
      file.problem,
      { path },
      {
        restores: true,
        text: `Restore it from the containers-common package, or write one. ${ACCEPT_ALL} is the usual default, and checks no signatures.`,
        steps: file.missing ? [makeDirectory(posix.dirname(path)), writeFile(path, ACCEPT_ALL)] : undefined,
      },
    );
  }
  const { root, error } = parseJson(path, file.text);
  if (error) return fault(`is not valid JSON: ${error.reason}`, error.source, syntaxFix(error));
  const slip = slipIn(root);
  return slip
    ? fault(slip.problem, slip.source, `${slip.fix} in ${place(slip.source)}.`)
    : { files: [path], faults: [] };
}

const storedPauseImages: Digest<string, string[]> = {
  id: 'stored-pause-images',
  compute: (files, path) => files.read(path).text?.match(/(?<=")[^"]{1,300}\/pause[:@][^"]{1,200}/g) ?? [],
};

function holdsPauseImage({ host, setting }: Crio, { root, driver, imageStores }: Storage): boolean {
  const wanted = setting('image.pause_image').value;
  return [root, ...imageStores]
    .map(({ value }) => `${value}/${driver.value.replace(/2$/, '') || 'overlay'}-images/images.json`)
    .flatMap((path) => ifKnown(() => host.digest(storedPauseImages, path)))
    .some((name) => !wanted || name === wanted);
}

/** Without root, root's own home cannot be seen, and hardly ever holds a policy. */
function isThere(host: Crio['host'], path: string): boolean {
  try {
    return exists(host, path);
  } catch (error) {
    if (error instanceof CannotLook && path !== USUAL_POLICY) return false;
    throw error;
  }
}

function slipIn(root: ConfigNode): { problem: string; source: Evidence; fix: string } | undefined {
  const rules = at(root, ['default'])?.items ?? [];
  if (rules.length === 0)
    return {
      problem: 'has no "default" list of requirements',
      source: root.source,
      fix: 'Add "default": [{"type": ...}]',
    };
  const [key, stray] = entriesOf(root).find(([name]) => name !== 'default' && name !== 'transports') ?? [];
  if (stray)
    return {
      problem: `has the unknown key "${key}"`,
      source: stray.source,
      fix: 'Keep only "default" and "transports"',
    };
  const scoped = [...descendants(at(root, ['transports']))].flatMap(([keys, node]) =>
    keys.length === 2 ? (node.items ?? []).map((rule) => ({ transport: keys[0], rule })) : [],
  );
  const typeOf = (rule: ConfigNode): string => textOf(at(rule, ['type'])).value;
  const odd = [...rules, ...scoped.map(({ rule }) => rule)].find((rule) => !TYPES.includes(typeOf(rule)));
  if (odd)
    return {
      problem: `has the unknown requirement type "${typeOf(odd)}"`,
      source: odd.source,
      fix: `Write "${nearest(typeOf(odd), TYPES)}"`,
    };
  const rejection = rules.find((rule) => typeOf(rule) === 'reject');
  if (!rejection || scoped.some(({ transport, rule }) => transport === 'docker' && typeOf(rule) !== 'reject'))
    return undefined;
  return {
    problem: 'rejects every image by default, and allows no registry',
    source: rejection.source,
    fix: 'Allow your registries under "transports": {"docker": ...}',
  };
}
