import { ifCaptured } from '../../../host/host.ts';
import type { Sourced } from '../../../model/evidence.ts';
import type { Fact } from '../../fact.ts';
import type { FileRefusal } from '../file-refusal.ts';
import { anyCase, at, type ConfigNode, textOf, textsOf } from '../syntax/node.ts';
import { compare } from '../syntax/schema.ts';
import { parseToml } from '../syntax/toml.ts';
import { crioFiles } from './config.ts';
import { STORAGE_CONF } from './schema.ts';

export interface Storage {
  root: Sourced<string>;
  /** Empty where the library is left to choose. */
  driver: Sourced<string>;
  /** A FUSE helper that does the mounting, so that the kernel's overlay is not needed. */
  mountProgram?: Sourced<string>;
  /** As `overlay.NAME=VALUE`, from CRI-O's own files. None where a flag replaces them. */
  options: Required<Sourced<string>>[];
  /** Read-only stores of images. */
  imageStores: Required<Sourced<string>>[];
  refusal?: FileRefusal;
}

const STORAGE_FILES = ['/etc/containers/storage.conf', '/usr/share/containers/storage.conf'];

/** CRI-O's own settings, over those of the first storage.conf that exists. */
export const crioStorage: Fact<Storage> = async ({ host, get }) => {
  const crio = await get(crioFiles);
  const override = crio.launch.environment.get('CONTAINERS_STORAGE_CONF')?.value;
  const textAt = (path: string): string | undefined => ifCaptured(() => host.read(path).text);
  const path = (override ? [override] : STORAGE_FILES).find((one) => textAt(one) !== undefined);
  const parsed = path === undefined ? undefined : parseToml(path, textAt(path) ?? '', 'lenient');
  const [wrong] = parsed?.root ? compare(parsed.root, STORAGE_CONF).wrong : [];
  const shared = (...keys: string[]): ConfigNode | undefined =>
    at(wrong ? undefined : parsed?.root, ['storage', ...keys], anyCase);
  const [root, driver] = [crio.setting('root'), crio.setting('storage_driver')];
  const options = [...textsOf(crio.field('storage_option')), crio.option('storage-opt')];
  const mountPrograms = [
    ...options.flatMap((one) => (one ? { ...one, value: /mount_program=([^,]*)/.exec(one.value)?.[1] ?? '' } : [])),
    textOf(shared('options', 'overlay', 'mount_program')),
    textOf(shared('options', 'mount_program')),
  ];
  return {
    root: root.value ? root : textOf(shared('graphroot'), '/var/lib/containers/storage'),
    driver: driver.value ? driver : textOf(shared('driver')),
    mountProgram: mountPrograms.find(({ value }) => value),
    options: crio.option('storage-opt') ? [] : textsOf(crio.field('storage_option')),
    imageStores: crio.option('storage-opt') ? [] : textsOf(shared('options', 'additionalimagestores')),
    refusal: parsed?.error ? { kind: 'syntax', error: parsed.error } : wrong && { kind: 'wrong-type', wrong },
  };
};
